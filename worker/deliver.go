package worker

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/lead"
)

// deliver sends a chunk to one destination.
func (w *Worker) deliver(ctx context.Context, c chunk) error {
	route, ok := w.route(c.lease.Queue)
	if !ok {
		// A process with another pipeline file queued it, and will again.
		return w.Ledger.Release(ctx, c.lease)
	}
	records, err := w.records(ctx, c, route)
	if err != nil {
		return err
	}
	errs := make([]error, len(c.jobs))
	var deliveries []crm.Delivery
	var places []int
	for i, job := range c.jobs {
		switch {
		case job.Kind == ledger.Digest || job.Kind == ledger.Alert:
			errs[i] = w.announce(ctx, route, c.batch, job)
		case records[i] != nil:
			deliveries, places = append(deliveries, w.delivery(c.batch, job, records[i])), append(places, i)
		}
	}
	for n, err := range w.send(ctx, route, deliveries) {
		errs[places[n]] = err
	}
	return w.Ledger.Finish(context.WithoutCancel(ctx), w.outcome(c, errs))
}

// records returns what each job delivers, or nil if there is nothing.
func (w *Worker) records(ctx context.Context, c chunk, route Route) ([]*lead.Record, error) {
	current, err := w.Ledger.Records(ctx, c.emails())
	// A CRM holds the person, but a message is about one request, even if they have sent another since.
	var given map[int64]lead.Lead
	if err == nil && c.batch.Live() && !route.keeps() {
		ids := make([]int64, len(c.jobs))
		for i, job := range c.jobs {
			ids[i] = job.Submission
		}
		given, err = w.Ledger.Submissions(ctx, ids)
	}
	records := make([]*lead.Record, len(c.jobs))
	for i, job := range c.jobs {
		own, hasOwn := given[job.Submission]
		switch stored := current[job.Email]; {
		case job.Kind == ledger.Early:
			early := &lead.Record{Lead: own, Status: lead.Waiting}
			if overtaken := stored != nil && stored.Version >= job.Submission; hasOwn && !overtaken && route.When.Judge(early) != lead.No {
				records[i] = early
			}
		case stored != nil:
			if records[i] = &stored.Record; hasOwn {
				stored.Lead = own.Fill(stored.Lead)
				stored.Lead.Message = own.Message
			}
		}
	}
	return records, err
}

func (w *Worker) delivery(batch ledger.Batch, job ledger.Job, record *lead.Record) crm.Delivery {
	id := sha256.Sum256(fmt.Appendf(nil, "%s %d %d %s", w.Ledger.ID, batch.ID, job.Submission, job.Email))
	return crm.Delivery{ID: fmt.Sprintf("%x", id[:16]), Batch: batch.ID, Cause: batch.Cause, Record: *record, Early: job.Kind == ledger.Early}
}

func (w *Worker) send(ctx context.Context, route Route, deliveries []crm.Delivery) []error {
	if len(deliveries) == 0 {
		return nil
	}
	if route.announces() {
		w.addLinks(ctx, deliveries)
	}
	return route.Destination.Deliver(ctx, deliveries)
}
