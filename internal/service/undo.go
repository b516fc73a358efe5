package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/worker"
)

// Undoing is what an undo would do, or did.
type Undoing struct {
	Batch int64 `json:"batch"`
	// Unfinished counts the batch's leads that wait or failed. An undo cancels them.
	Unfinished int           `json:"unfinished"`
	Stores     []StoreUndone `json:"stores"`
}

// StoreUndone is the part of an undo in one store, such as "hubspot/contacts".
type StoreUndone struct {
	Store string `json:"store"`
	// Values counts the values that are put back, and Records the records that hold them.
	Values  int `json:"values"`
	Records int `json:"records"`
	// Examples holds the first of those values. Old is put back in place of New.
	Examples []FieldChange `json:"examples,omitempty"`
	// Kept lists the values that stay, and why. Old is what is there now.
	Kept []FieldChange `json:"kept,omitempty"`
	// Created lists the records that the batch made. They are not deleted.
	Created []RecordRef `json:"created,omitempty"`
	// Gone counts the records that were deleted since.
	Gone int `json:"gone"`
	// Problems say what could not be read or put back. Another undo takes that up.
	Problems []string `json:"problems,omitempty"`
}

// RecordRef names a record at a destination.
type RecordRef struct {
	// Key is the email address or the company's domain.
	Key      string `json:"key"`
	RemoteID string `json:"remote_id,omitempty"`
}

// FieldChange is a change to one field of a record.
type FieldChange struct {
	RecordRef
	crm.Change
}

// Values counts the values that are put back in all stores.
func (u Undoing) Values() (n int) {
	for _, store := range u.Stores {
		n += store.Values
	}
	return n
}

// Complete reports whether no store had a problem.
func (u Undoing) Complete() bool {
	return !slices.ContainsFunc(u.Stores, func(s StoreUndone) bool { return len(s.Problems) > 0 })
}

// PlanUndo returns what Undo would do, or ledger.ErrNotFound. It writes nothing.
func (s Service) PlanUndo(ctx context.Context, batch int64) (Undoing, error) {
	return s.undo(ctx, batch, false)
}

// Undo cancels what is left of a batch, and puts back the values that it changed at destinations
// unless they were changed since. It deletes no record, and is safe to repeat.
func (s Service) Undo(ctx context.Context, batch int64) (Undoing, error) {
	return s.undo(ctx, batch, true)
}

func (s Service) undo(ctx context.Context, id int64, write bool) (Undoing, error) {
	u := Undoing{Batch: id, Stores: []StoreUndone{}}
	batch, err := s.Ledger.Batch(ctx, id)
	// Demo requests that are still on their way are never cancelled.
	if err == nil && !batch.Live() && batch.State != ledger.Cancelled {
		var failed int
		u.Unfinished, failed, err = s.Ledger.Unfinished(ctx, id)
		u.Unfinished += failed
	}
	if err == nil && write && u.Unfinished > 0 {
		err = s.Cancel(ctx, id)
	}
	if err == nil && write {
		err = afterFlight(ctx, func() error { return s.Ledger.Idle(ctx, id) })
	}
	if err != nil {
		return u, err
	}
	visited, err := s.Ledger.Visited(ctx, id)
	for _, store := range slices.Sorted(maps.Keys(visited)) {
		u.Stores = append(u.Stores, s.undoStore(ctx, id, store, visited[store], write))
	}
	return u, errors.Join(err, ctx.Err())
}

func (s Service) undoStore(ctx context.Context, batch int64, store string, keys []string, write bool) StoreUndone {
	target := keeping{Sync: &crm.Sync{Name: store, Journal: s.Ledger}, Route: worker.Route{BatchSize: importRows}}
	for _, k := range s.keepings() {
		if k.Sync.Name == store {
			target = k
		}
	}
	done := StoreUndone{Store: store}
	var mu sync.Mutex
	calls, ctx := errgroup.WithContext(ctx)
	calls.SetLimit(target.parallel())
	for some := range slices.Chunk(keys, target.BatchSize) {
		calls.Go(func() error {
			reversals, err := reverse(ctx, target.Sync, batch, some, write)
			mu.Lock()
			defer mu.Unlock()
			for _, r := range reversals {
				done.add(r)
			}
			return err
		})
	}
	if err := calls.Wait(); err != nil {
		done.Problems = append(done.Problems, err.Error())
	}
	slices.SortFunc(done.Created, func(a, b RecordRef) int { return strings.Compare(a.Key, b.Key) })
	slices.SortStableFunc(done.Kept, func(a, b FieldChange) int { return strings.Compare(a.Key, b.Key) })
	return done
}

// reverse plans and, if write is set, undoes some keys. Each new try reads again and takes only what is left.
func reverse(ctx context.Context, sync *crm.Sync, batch int64, keys []string, write bool) (settled []crm.Reversal, err error) {
	sent := map[string][]crm.Change{}
	err = remote.Insist(ctx, func() error {
		reversals, err := sync.PlanUndo(ctx, batch, keys)
		if err == nil && write {
			err = sync.Undo(ctx, reversals)
		}
		if err != nil {
			return err
		}
		keys = nil
		for _, r := range reversals {
			if r.Err != nil && !fault.Is(r.Err, fault.KindBadRow) {
				keys, sent[r.Key], err = append(keys, r.Key), r.Changes, r.Err
				continue
			}
			if len(r.Changes) == 0 && !r.Gone {
				r.Changes = sent[r.Key] // only the reply was lost
			}
			settled = append(settled, r)
		}
		return err
	})
	return settled, err
}

func (u *StoreUndone) add(r crm.Reversal) {
	ref := RecordRef{r.Key, r.RemoteID}
	for _, c := range r.Kept {
		u.Kept = append(u.Kept, FieldChange{ref, c})
	}
	switch {
	case r.Err != nil:
		u.Problems = append(u.Problems, fmt.Sprintf("%s: %v", r.Key, r.Err))
	case r.Created:
		u.Created = append(u.Created, ref)
	case r.Gone:
		u.Gone++
	case len(r.Changes) > 0:
		u.Records, u.Values = u.Records+1, u.Values+len(r.Changes)
		u.Examples = examples(u.Examples, r.Entry)
	}
}
