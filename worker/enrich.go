package worker

import (
	"context"
	"time"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/lead"
)

// enrich runs a chunk through the pipeline and stores each lead's outcome with its deliveries.
func (w *Worker) enrich(ctx context.Context, c chunk) error {
	before, err := w.Ledger.Records(ctx, c.emails())
	if err != nil {
		return err
	}
	results, stored, err := w.process(ctx, c, before)
	if err != nil {
		return err
	}
	errs := make([]error, len(results))
	for i := range results {
		// A version of 0 is someone who was erased meanwhile.
		if errs[i] = results[i].Err; errs[i] != nil || stored[i].Version == 0 {
			continue
		}
		e := &stored[i]
		e.Record = &results[i].Record
		var old *lead.Record
		if b := before[c.jobs[i].Email]; b != nil {
			old, e.Changes = &b.Record, lead.Changes(&b.Record, e.Record)
		}
		for _, name := range c.batch.Destinations {
			// A destination that has left the pipeline file still gets its job, which waits for it to come back.
			if route, _ := w.route(name); route.wants(c.batch.Cause, old, e.Record, e.Changes) {
				e.Destinations = append(e.Destinations, name)
			}
		}
	}
	// What is finished is stored, also during a shutdown.
	return w.Ledger.SaveRecords(context.WithoutCancel(ctx), w.outcome(c, errs), stored)
}

// process returns each job's result, and the version and age to store it under.
func (w *Worker) process(ctx context.Context, c chunk, before map[string]*ledger.Stored) ([]enrich.Result, []ledger.Enrichment, error) {
	budget := w.Budget
	if c.batch.Live() {
		budget.Reserved = 0
	}
	cache, stored := w.Ledger.Cache(c.batch.ID, budget), make([]ledger.Enrichment, len(c.jobs))
	if c.batch.Cause == crm.Rescore {
		records := make([]lead.Record, len(c.jobs))
		for i, job := range c.jobs {
			if b := before[job.Email]; b != nil {
				records[i], stored[i].Version = b.Record, b.Version
			}
		}
		return w.Pipeline.Rescore(ctx, records, cache), stored, nil
	}

	people, err := w.Ledger.People(ctx, c.emails())
	if err != nil {
		return nil, nil, err
	}
	leads := make([]lead.Lead, len(c.jobs))
	for i, job := range c.jobs {
		leads[i], stored[i].Version = people[job.Email].Lead, people[job.Email].Version
	}
	results := w.Pipeline.Enrich(ctx, leads, enrich.Options{Cache: cache, FreshSince: c.batch.FreshSince})
	for i := range results {
		if stored[i].CheckedAt = results[i].Record.Company.FetchedAt; stored[i].CheckedAt.IsZero() {
			stored[i].CheckedAt = time.Now()
		}
	}
	return results, stored, nil
}
