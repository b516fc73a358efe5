package worker

import (
	"context"
	"errors"
	"time"

	"github.com/hibiken/asynq"

	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/tasks"
)

// chunk is a task's work.
type chunk struct {
	lease ledger.Lease
	batch ledger.Batch
	jobs  []ledger.Job
}

func (c chunk) emails() []string {
	emails := make([]string, len(c.jobs))
	for i, job := range c.jobs {
		emails[i] = job.Email
	}
	return emails
}

// outcome is the chunk's end, with an error or nil for each job.
func (w *Worker) outcome(c chunk, errs []error) ledger.Outcome {
	o := ledger.Outcome{Lease: c.lease, Jobs: c.jobs, Errs: errs}
	for _, name := range c.batch.Destinations {
		if route, _ := w.route(name); route.announces() {
			o.Announcers = append(o.Announcers, name)
		}
	}
	return o
}

// leased wraps a handler in its lease: it does not run without the lease, and is
// cancelled when the lease is lost or the worker stops. So a repeated task does nothing.
func (w *Worker) leased(worker context.Context, handle func(context.Context, chunk) error) asynq.HandlerFunc {
	return func(ctx context.Context, task *asynq.Task) error {
		lease, err := tasks.LeaseOf(task)
		if err != nil {
			return err
		}
		defer w.Wake()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(worker, cancel)()
		defer w.keep(lease, cancel)()

		c := chunk{lease: lease}
		if c.jobs, err = w.Ledger.Jobs(ctx, lease); err == nil {
			c.batch, err = w.Ledger.Batch(ctx, lease.Batch)
		}
		if c.batch.Live() {
			ctx = remote.Live(ctx)
		}
		if err == nil {
			err = handle(ctx, c)
		}
		if errors.Is(err, ledger.ErrLeaseLost) || err != nil && ctx.Err() != nil {
			return w.Ledger.Release(context.WithoutCancel(ctx), lease)
		}
		return err
	}
}

// keep renews a lease until stop is called. It calls lost before the lease can be someone else's.
func (w *Worker) keep(lease ledger.Lease, lost func()) (stop func()) {
	const renewEvery = ledger.LeaseTime / 5
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		expiry := time.AfterFunc(ledger.LeaseTime-renewEvery, lost)
		defer expiry.Stop()
		for remote.Sleep(ctx, renewEvery) == nil {
			switch err := w.Ledger.Renew(ctx, lease); {
			case err == nil:
				expiry.Reset(ledger.LeaseTime - renewEvery)
			case errors.Is(err, ledger.ErrLeaseLost):
				lost()
				return
			}
		}
	}()
	return stop
}
