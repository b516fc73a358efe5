package service

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/remote"
)

const (
	// Patience is the longest wait that Follow sits through.
	Patience = 2 * time.Minute

	followEvery = 20 * time.Millisecond
	// Pauses cost more to read than counts do, so they are read only while the counts stand still.
	stallAfter = 250 * time.Millisecond
)

// Progress is a batch's state at one moment.
type Progress struct {
	Stages   []ledger.Stage   `json:"stages"`
	Pauses   []ledger.Pause   `json:"pauses,omitempty"`
	Troubles []ledger.Trouble `json:"troubles,omitempty"`
}

// Open counts the jobs that are still to do.
func (p Progress) Open() (n int) {
	for _, stage := range p.Stages {
		n += stage.Open()
	}
	return n
}

// Progress returns how far a batch is, and what holds it up.
func (s Service) Progress(ctx context.Context, batch int64) (p Progress, err error) {
	var errs [3]error
	p.Stages, errs[0] = s.Ledger.Stages(ctx, batch)
	p.Pauses, errs[1] = s.Ledger.Pauses(ctx, batch)
	p.Troubles, errs[2] = s.Ledger.Troubles(ctx, batch)
	return p, errors.Join(errs[:]...)
}

// Follow returns when a batch is finished, or all that is left must wait for a person
// or for longer than Patience. It runs the workers itself whenever no other process does.
func (s Service) Follow(ctx context.Context, batch int64, show func(Progress)) (err error) {
	h := &host{Service: s}
	defer func() { err = errors.Join(err, h.stop()) }()
	var last Progress
	var inspected time.Time
	for moved := time.Now(); ; {
		stages, err := s.Ledger.Stages(ctx, batch)
		if err != nil {
			return err
		}
		if !slices.Equal(stages, last.Stages) {
			last, moved = Progress{Stages: stages}, time.Now()
			show(last)
		}
		if last.Open() == 0 {
			return nil
		}
		if inspected.IsZero() || time.Since(moved) > stallAfter && time.Since(inspected) > stallAfter {
			if err := h.ensure(ctx); err != nil {
				return err
			}
			b, errBatch := s.Ledger.Batch(ctx, batch)
			now, err := s.Progress(ctx, batch)
			if err = errors.Join(errBatch, err); err != nil || b.State != ledger.Running || now.stuck(time.Since(moved)) {
				return err
			}
			inspected = time.Now()
			show(now)
		}
		if err := remote.Sleep(ctx, followEvery); err != nil {
			return err
		}
	}
}

func (p Progress) stuck(still time.Duration) bool {
	if still > Patience && (len(p.Pauses) > 0 || slices.ContainsFunc(p.Troubles, func(t ledger.Trouble) bool { return !t.Failed })) {
		return true
	}
	parked := 0
	for _, pause := range p.Pauses {
		if left := time.Until(pause.Until); left > Patience || left > 0 && pause.Kind == fault.KindNeedsPerson {
			parked += pause.Leads
		}
	}
	return parked >= p.Open()
}

// host runs the workers for a command, unless another process is running them.
type host struct {
	Service
	cancel context.CancelFunc
	done   chan error
}

func (h *host) ensure(ctx context.Context) error {
	if h.cancel != nil {
		return nil
	}
	if workers, err := h.Ledger.Workers(ctx); err != nil || len(workers) > 0 {
		return err
	}
	if joined, err := h.Ledger.Join(ctx, h.Worker.Self); err != nil || !joined {
		return err
	}
	if err := h.Expire(ctx); err != nil {
		return err
	}
	ctx, h.cancel = context.WithCancel(ctx)
	h.done = make(chan error, 1)
	go func() { h.done <- h.Worker.Run(ctx) }()
	return nil
}

func (h *host) stop() error {
	if h.cancel == nil {
		return nil
	}
	h.cancel()
	return <-h.done
}
