package service

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/internal/app"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/lead"
)

// Refresh starts buying anew the facts that are older than age, and sooner those that were thin or missing.
// It takes up a refresh of that age that is unfinished, and returns ledger.ErrNotFound when nothing is stale.
func (s Service) Refresh(ctx context.Context, age app.Duration) (ledger.Batch, error) {
	now := time.Now()
	stale := ledger.Selection{Before: now.Add(-time.Duration(age)), ThinBefore: now.Add(-time.Duration(s.Config.Cache.Misses))}
	return s.revisit(ctx, ledger.Batch{Cause: crm.Refresh, Source: "older than " + age.String(), FreshSince: stale.Before}, stale, "")
}

// RefreshLead starts buying one lead's facts anew, or returns ledger.ErrNotFound.
func (s Service) RefreshLead(ctx context.Context, address string) (ledger.Batch, error) {
	email, err := lead.ParseEmail(address)
	if err != nil {
		return ledger.Batch{}, ledger.ErrNotFound
	}
	now := time.Now()
	return s.revisit(ctx, ledger.Batch{Cause: crm.Refresh, Source: "one lead", FreshSince: now}, ledger.Selection{Email: email}, fmt.Sprint(now.UnixNano()))
}

// Rescore starts applying the current rubric to every stored lead. It returns ledger.ErrNotFound when there is none.
func (s Service) Rescore(ctx context.Context) (ledger.Batch, error) {
	return s.revisit(ctx, ledger.Batch{Cause: crm.Rescore, Source: "rubric " + s.Pipeline.Rubric.Version()}, ledger.Selection{}, s.Worker.Self.Pipeline)
}

// revisit starts a batch over stored leads. One with the same source and variant is taken up instead.
func (s Service) revisit(ctx context.Context, b ledger.Batch, leads ledger.Selection, variant string) (ledger.Batch, error) {
	defer s.Worker.Wake()
	b.Destinations = s.Config.Destinations.Named
	b.Digest = fmt.Sprintf("%s %q %q %s", b.Cause, b.Source, b.Destinations, variant)
	return s.Ledger.Revisit(ctx, b, leads)
}

// TierMove is a lead whose tier a rescore would change.
type TierMove struct {
	Email string    `json:"email"`
	From  lead.Tier `json:"from"`
	To    lead.Tier `json:"to"`
}

// RescorePlan is what a rescore would do.
type RescorePlan struct {
	Leads int        `json:"leads"`
	Moves []TierMove `json:"moves"`
	// Undecided leads need answers that ModelCalls would bring, at a cost of at most MostUSD.
	Undecided  int     `json:"undecided"`
	ModelCalls int     `json:"model_calls"`
	MostUSD    float64 `json:"most_usd"`
}

// PlanRescore applies the current rubric without calling or storing anything.
func (s Service) PlanRescore(ctx context.Context) (RescorePlan, error) {
	const step = 1000
	plan, cache := RescorePlan{Moves: []TierMove{}}, &enrich.Plan{Cache: s.Ledger.Cache(0, ledger.Budget{})}
	var records []lead.Record
	flush := func() error {
		for i, result := range s.Pipeline.Rescore(ctx, records, cache) {
			switch move := (TierMove{records[i].Lead.Email, records[i].Score.Tier, result.Record.Score.Tier}); {
			case errors.Is(result.Err, enrich.ErrNotBought):
				plan.Undecided++
			case result.Err != nil:
				return result.Err
			case move.From != move.To:
				plan.Moves = append(plan.Moves, move)
			}
		}
		plan.Leads, records = plan.Leads+len(records), records[:0]
		return nil
	}
	for record, err := range s.Ledger.AllRecords(ctx) {
		if err == nil {
			if records = append(records, *record); len(records) == step {
				err = flush()
			}
		}
		if err != nil {
			return plan, err
		}
	}
	err := flush()
	for _, want := range cache.Wants() {
		plan.ModelCalls, plan.MostUSD = plan.ModelCalls+want.Keys, plan.MostUSD+want.Most.USD
	}
	return plan, err
}
