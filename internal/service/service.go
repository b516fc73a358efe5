// Package service holds each thing that a user can do, once, for the command line, the API and the console.
package service

import (
	"context"
	"errors"
	"slices"

	"github.com/leadline/leadline/internal/app"
	"github.com/leadline/leadline/internal/ledger"
)

// Service acts on one installation. Actions that start work need the App to be wired.
type Service struct {
	*app.App
}

// ErrOtherPipeline refuses work that running workers would do under other rules than the caller's.
var ErrOtherPipeline = errors.New("a running Leadline uses this ledger with different pipeline settings, and would apply its own; " +
	"use the same pipeline file, restart it to take up your changes, or use another LEADLINE_DATA_DIR")

// Agree returns ErrOtherPipeline unless every running worker has this process's pipeline settings.
func (s Service) Agree(ctx context.Context) error {
	workers, err := s.Ledger.Workers(ctx)
	if slices.ContainsFunc(workers, func(w ledger.Worker) bool { return w.Pipeline != s.Worker.Self.Pipeline }) {
		return ErrOtherPipeline
	}
	return err
}

// Retry gives failed leads another go and tries paused vendors at once, in one batch or, with 0, in all.
// It returns how many leads had failed.
func (s Service) Retry(ctx context.Context, batch int64) (int, error) {
	defer s.Worker.Wake()
	failed, err := s.Ledger.Retry(ctx, batch)
	if err != nil {
		return 0, err
	}
	return failed, s.Ledger.EndPauses(ctx)
}
