package worker

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/leadline/leadline/crm"
)

// deliver sends a chunk's current records to one destination.
func (w *Worker) deliver(ctx context.Context, c chunk) error {
	route, ok := w.route(c.lease.Queue)
	if !ok {
		// A process with another pipeline file queued it, and will again.
		return w.Ledger.Release(ctx, c.lease)
	}
	records, err := w.Ledger.Records(ctx, c.emails())
	if err != nil {
		return err
	}
	var deliveries []crm.Delivery
	var places []int
	for i, job := range c.jobs {
		if record := records[job.Email]; record != nil {
			id := sha256.Sum256(fmt.Appendf(nil, "%s %d %d %s", w.Ledger.ID, c.batch.ID, job.Submission, job.Email))
			deliveries = append(deliveries, crm.Delivery{ID: fmt.Sprintf("%x", id[:16]), Batch: c.batch.ID, Cause: c.batch.Cause, Record: *record})
			places = append(places, i)
		}
	}
	outcomes := make([]error, len(c.jobs))
	if len(deliveries) > 0 {
		for n, err := range route.Destination.Deliver(ctx, deliveries) {
			outcomes[places[n]] = err
		}
	}
	return w.Ledger.Finish(context.WithoutCancel(ctx), c.lease, c.jobs, outcomes)
}
