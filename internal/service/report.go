package service

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/lead"
)

// Report accounts for every row of a batch: the five counts after Rows add up to it.
type Report struct {
	Batch int64 `json:"batch"`
	Rows  int   `json:"rows"`
	// Enriched leads are through the pipeline and delivered everywhere, whether or not their company was found.
	Enriched   int `json:"enriched"`
	Duplicates int `json:"duplicates"`
	Rejected   int `json:"rejected"`
	Waiting    int `json:"waiting"`
	Failed     int `json:"failed"`

	Source string            `json:"source"`
	State  ledger.State      `json:"state"`
	Tiers  map[lead.Tier]int `json:"tiers"`
	Spend  []ledger.Spend    `json:"spend"`
	Progress
}

// Report returns a batch's report, or ledger.ErrNotFound.
func (s Service) Report(ctx context.Context, id int64) (Report, error) {
	batch, err := s.Ledger.Batch(ctx, id)
	if err != nil {
		return Report{}, err
	}
	r := Report{Batch: id, Rows: batch.Rows, Duplicates: batch.Duplicates, Rejected: batch.Rejected, Source: batch.Source, State: batch.State}
	var errs [4]error
	r.Progress, errs[0] = s.Progress(ctx, id)
	r.Tiers, errs[1] = s.Ledger.Tiers(ctx, id)
	r.Spend, errs[2] = s.Ledger.BatchSpend(ctx, id)
	r.Spend = append([]ledger.Spend{}, r.Spend...) // a list in JSON, also when empty
	r.Waiting, r.Failed, errs[3] = s.Ledger.Unfinished(ctx, id)
	if batch.State == ledger.Importing {
		r.Waiting = r.Rows - r.Duplicates - r.Rejected
	}
	r.Enriched = r.Rows - r.Duplicates - r.Rejected - r.Waiting - r.Failed
	return r, errors.Join(errs[:]...)
}

// Status is the state of the whole installation.
type Status struct {
	Workers  int              `json:"workers"`
	Batches  []BatchStatus    `json:"batches"`
	Pauses   []ledger.Pause   `json:"pauses"`
	Troubles []ledger.Trouble `json:"troubles"`
	// Spend covers the last seven days.
	Spend  []ledger.Spend `json:"spend"`
	Budget ledger.Budget  `json:"budget"`
}

// BatchStatus is a batch and its progress.
type BatchStatus struct {
	ledger.Batch
	Stages []ledger.Stage `json:"stages"`
}

// Status returns the latest batches, what is paused or has failed, and recent spending.
func (s Service) Status(ctx context.Context) (Status, error) {
	const latest = 10
	status := Status{Budget: s.Config.Budget}
	workers, errWorkers := s.Ledger.Workers(ctx)
	status.Workers = len(workers)
	var errs [4]error
	status.Batches, errs[0] = s.Batches(ctx, math.MaxInt64, latest)
	status.Pauses, errs[1] = s.Ledger.Pauses(ctx, 0)
	status.Troubles, errs[2] = s.Ledger.Troubles(ctx, 0)
	status.Spend, errs[3] = s.Ledger.DailySpend(ctx, time.Now().AddDate(0, 0, -6))
	return status, errors.Join(errWorkers, errors.Join(errs[:]...))
}

// Batches returns the newest batches with an id under before.
func (s Service) Batches(ctx context.Context, before int64, limit int) ([]BatchStatus, error) {
	batches, err := s.Ledger.Batches(ctx, before, limit)
	statuses := make([]BatchStatus, len(batches))
	for i := 0; err == nil && i < len(batches); i++ {
		statuses[i].Batch = batches[i]
		statuses[i].Stages, err = s.Ledger.Stages(ctx, batches[i].ID)
	}
	return statuses, err
}

// Show returns all that is known of a person, or ledger.ErrNotFound.
func (s Service) Show(ctx context.Context, address string) (ledger.Story, error) {
	email, err := lead.ParseEmail(address)
	if err != nil {
		return ledger.Story{}, ledger.ErrNotFound
	}
	return s.Ledger.Story(ctx, email)
}
