package service

import (
	"context"
	"errors"
	"time"

	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/lead"
)

// Forgetting says what Forget erased.
type Forgetting struct {
	ledger.Erasure
	// Mentions counts the other texts that held the address.
	Mentions int `json:"mentions"`
}

// Forget erases a person from the ledger, and has later lists and refreshes skip them,
// also if the ledger does not know them yet. It changes no destination, and is safe to repeat.
// It returns lead.ErrNoEmail or lead.ErrBadEmail for what is not an address.
func (s Service) Forget(ctx context.Context, address string) (f Forgetting, err error) {
	email, err := lead.ParseEmail(address)
	if err != nil {
		return f, err
	}
	// First, so that a list that is being imported cannot bring them back.
	if err := s.Ledger.Suppress(ctx, email); err != nil {
		return f, err
	}
	err = afterFlight(ctx, func() (err error) {
		f.Erasure, err = s.Ledger.Erase(ctx, email)
		return err
	})
	if err == nil {
		f.Mentions, err = s.Ledger.Scrub(ctx, email)
	}
	return f, err
}

// Expire erases what is older than the retention period, if one is set. It is quick when nothing is.
func (s Service) Expire(ctx context.Context) error {
	if s.Config.Retention == 0 {
		return nil
	}
	people, err := s.Ledger.Expire(ctx, time.Now().Add(-time.Duration(s.Config.Retention)))
	if people > 0 {
		s.Log.InfoContext(ctx, "erased people at the end of the retention period", "people", people)
	}
	return err
}

// afterFlight repeats try for as long as it meets work in flight. A lease bounds that, also after a crash.
func afterFlight(ctx context.Context, try func() error) error {
	for {
		if err := try(); !errors.Is(err, ledger.ErrInFlight) {
			return err
		}
		if err := remote.Sleep(ctx, 100*time.Millisecond); err != nil {
			return err
		}
	}
}
