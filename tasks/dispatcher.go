package tasks

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/remote"
)

const (
	// pollEvery finds work that other processes added, or that has become due.
	pollEvery = 100 * time.Millisecond
	// breather lets demo requests that arrive together share a chunk.
	breather = 4 * time.Millisecond
)

// Dispatcher keeps a process's share of each queue topped up from the jobs that are due.
type Dispatcher struct {
	ledger *ledger.Ledger
	door   *Doorbell
	owner  string
	queues []Queue
	log    *slog.Logger
	wake   chan struct{}
	// served orders batches by their last turn, so that a short list does not wait for a long one.
	served map[int64]int
	turns  int
}

// NewDispatcher returns a dispatcher whose leases belong to owner.
func NewDispatcher(l *ledger.Ledger, door *Doorbell, owner string, queues []Queue, log *slog.Logger) *Dispatcher {
	return &Dispatcher{ledger: l, door: door, owner: owner, queues: queues, log: log, wake: make(chan struct{}, 1), served: map[int64]int{}}
}

// Wake says that there may be new work or a free slot.
func (d *Dispatcher) Wake() {
	select {
	case d.wake <- struct{}{}:
	default:
	}
}

// Run dispatches until ctx ends.
func (d *Dispatcher) Run(ctx context.Context) {
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	for {
		pause := breather
		if err := d.round(ctx); err != nil && ctx.Err() == nil {
			d.log.WarnContext(ctx, "could not hand out work; trying again", "error", err)
			pause = time.Second
		}
		if remote.Sleep(ctx, pause) != nil {
			return
		}
		select {
		case <-d.wake:
		case <-poll.C:
		case <-ctx.Done():
			return
		}
	}
}

func (d *Dispatcher) round(ctx context.Context) error {
	backlogs, err := d.ledger.Backlogs(ctx)
	if err != nil || len(backlogs) == 0 {
		clear(d.served)
		return err
	}
	held, err := d.ledger.Leases(ctx)
	if err != nil {
		return err
	}
	now := time.Now()
	slices.SortStableFunc(backlogs, func(a, b ledger.Backlog) int { return d.lastTurn(a) - d.lastTurn(b) })
	for _, b := range backlogs {
		i := slices.IndexFunc(d.queues, func(q Queue) bool { return q.Name == b.Queue })
		if i < 0 || b.Due.IsZero() || b.Due.After(now) {
			continue
		}
		mine := ledger.Held{Owner: d.owner, Queue: b.Queue, Live: b.Live}
		free := d.queues[i].Slots(b.Live)
		for _, h := range held {
			if h == mine {
				free--
			}
		}
		chunking := d.queues[i].Chunking
		flushAt := b.Due.Add(d.queues[i].Linger)
		chunking.Full = !b.Live && now.Before(flushAt) && stillEnriching(backlogs, held, b.Batch, flushAt)
		if free <= 0 || chunking.Full && b.Open < chunking.Jobs {
			continue
		}
		leases, err := d.ledger.Take(ctx, d.owner, b, chunking, free)
		if err != nil {
			return err
		}
		if len(leases) > 0 {
			d.turns++
			d.served[b.Batch], held = d.turns, append(held, slices.Repeat([]ledger.Held{mine}, len(leases))...)
		}
		if err := d.enqueue(ctx, leases, b.Live); err != nil {
			return err
		}
	}
	return nil
}

func (d *Dispatcher) lastTurn(b ledger.Backlog) int {
	if b.Live {
		return -1
	}
	return d.served[b.Batch]
}

// stillEnriching reports whether more of a batch's deliveries may come before a time.
func stillEnriching(backlogs []ledger.Backlog, held []ledger.Held, batch int64, before time.Time) bool {
	working := slices.ContainsFunc(held, func(h ledger.Held) bool { return h.Queue == ledger.Enrich && !h.Live })
	return slices.ContainsFunc(backlogs, func(b ledger.Backlog) bool {
		return b.Batch == batch && b.Queue == ledger.Enrich && (working || !b.Due.IsZero() && b.Due.Before(before))
	})
}

// enqueue gives back the leases that it cannot queue, so that they need not run out first.
func (d *Dispatcher) enqueue(ctx context.Context, leases []ledger.Lease, live bool) (err error) {
	for _, lease := range leases {
		if err == nil {
			err = d.door.enqueue(ctx, lease, Lane(d.ledger.ID, live))
		}
		if err != nil {
			err = errors.Join(err, d.ledger.Release(context.WithoutCancel(ctx), lease))
		}
	}
	return err
}
