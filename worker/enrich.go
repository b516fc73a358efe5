package worker

import (
	"context"
	"slices"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/lead"
)

// enrich runs a chunk through the pipeline and stores each lead's outcome with its deliveries.
func (w *Worker) enrich(ctx context.Context, c chunk) error {
	people, err := w.Ledger.People(ctx, c.emails())
	if err != nil {
		return err
	}
	leads := make([]lead.Lead, len(c.jobs))
	for i, job := range c.jobs {
		leads[i] = people[job.Email].Lead
	}
	budget := w.Budget
	if c.batch.Live() {
		budget.Reserved = 0
	}
	results := w.Pipeline.Enrich(ctx, leads, enrich.Options{Cache: w.Ledger.Cache(c.batch.ID, budget), FreshSince: c.batch.FreshSince})

	ctx = context.WithoutCancel(ctx) // what is finished is stored, also during a shutdown
	before, err := w.Ledger.Records(ctx, c.emails())
	if err != nil {
		return err
	}
	outcomes, stored := make([]error, len(results)), make([]ledger.Enrichment, len(results))
	for i := range results {
		record, person := &results[i].Record, people[c.jobs[i].Email]
		if outcomes[i] = results[i].Err; outcomes[i] != nil || person.Version == 0 {
			continue
		}
		stored[i] = ledger.Enrichment{Record: record, Version: person.Version, Deliveries: w.deliveries(c.batch, record)}
		if old := before[record.Lead.Email]; old != nil {
			stored[i].Changes = lead.Changes(old, record)
		}
	}
	return w.Ledger.SaveRecords(ctx, c.lease, c.jobs, outcomes, stored)
}

// deliveries lists where a record goes. A destination that has left the pipeline
// file since intake still gets its job, which waits for it to come back.
func (w *Worker) deliveries(batch ledger.Batch, record *lead.Record) []ledger.Delivery {
	var deliveries []ledger.Delivery
	for _, name := range batch.Destinations {
		if route, _ := w.route(name); route.When.Holds(record) {
			deliveries = append(deliveries, ledger.Delivery{Queue: name})
		}
	}
	return deliveries
}

func (w *Worker) route(name string) (Route, bool) {
	if i := slices.IndexFunc(w.Routes, func(r Route) bool { return r.Name == name }); i >= 0 {
		return w.Routes[i], true
	}
	return Route{}, false
}
