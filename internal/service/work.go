package service

import (
	"context"
	"errors"
	"time"

	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/worker"
)

// Work runs the dispatcher, the workers and the schedule until ctx ends. While another
// process has the workers of a SQLite ledger, it waits to take over.
func (s Service) Work(ctx context.Context) error {
	for told := false; ; told = true {
		joined, err := s.Ledger.Join(ctx, s.Worker.Self)
		if err != nil && ctx.Err() == nil {
			return err
		}
		if joined {
			break
		}
		if !told {
			s.Log.WarnContext(ctx, "another process is running this ledger's workers; this one takes over when it ends")
		}
		if remote.Sleep(ctx, 250*time.Millisecond) != nil {
			return nil //nolint:nilerr // being stopped is how it ends
		}
	}
	zone, err := s.Config.Refresh.Zone()
	if err == nil {
		err = s.Ledger.EndPauses(context.WithoutCancel(ctx)) // the settings may be the fix
	}
	if err != nil {
		return err
	}
	s.Worker.Schedule = &worker.Schedule{Cron: s.Config.Refresh.Schedule, Zone: zone, Run: s.chores}
	return s.Worker.Run(ctx)
}

func (s Service) chores(ctx context.Context) error {
	return errors.Join(s.Expire(ctx), s.refreshIfOwed(ctx))
}

// refreshIfOwed runs the scheduled refresh once, however many ticks or processes ask for it.
func (s Service) refreshIfOwed(ctx context.Context) error {
	if s.Config.Refresh.Schedule == "" {
		return nil
	}
	now := time.Now()
	last, err := s.Ledger.LastTick(ctx)
	if err != nil {
		return err
	}
	if !last.IsZero() {
		if next, err := s.Config.Refresh.Next(last); err != nil || next.After(now) {
			return err
		}
		if _, err := s.Refresh(ctx, s.Config.Refresh.Age()); err != nil && !errors.Is(err, ledger.ErrNotFound) {
			return err
		}
	}
	return s.Ledger.SetLastTick(ctx, now)
}

// NextRefresh returns the time of the next scheduled refresh, or the zero time if there is no schedule.
func (s Service) NextRefresh() time.Time {
	next, _ := s.Config.Refresh.Next(time.Now()) // Wire has reported a bad one
	return next
}

// Pause holds a batch back once the work in hand is done.
func (s Service) Pause(ctx context.Context, batch int64) error {
	_, err := s.Ledger.Move(ctx, batch, ledger.Paused, ledger.Running)
	return err
}

// Resume undoes Pause.
func (s Service) Resume(ctx context.Context, batch int64) error {
	defer s.Worker.Wake()
	_, err := s.Ledger.Move(ctx, batch, ledger.Running, ledger.Paused)
	return err
}

// Cancel stops a batch for good. What is already done stays.
func (s Service) Cancel(ctx context.Context, batch int64) error { return s.Ledger.Cancel(ctx, batch) }
