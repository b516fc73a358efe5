package service

import (
	"context"
	"time"

	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/lead"
)

// Await returns a submission's record once it is through the pipeline or has failed.
// If ctx ends first, the record is still waiting, which is no error.
func (s Service) Await(ctx context.Context, stored ledger.Receipt) (lead.Record, error) {
	// The ledger is asked, because the worker may be another machine's. The pauses grow so as to add a twentieth to any wait.
	const shortest, longest = 3 * time.Millisecond, 500 * time.Millisecond
	for start := time.Now(); ; {
		record, err := s.Ledger.Outcome(context.WithoutCancel(ctx), stored)
		if err != nil || record.Status != lead.Waiting || remote.Sleep(ctx, min(shortest+time.Since(start)/20, longest)) != nil {
			return record, err
		}
	}
}
