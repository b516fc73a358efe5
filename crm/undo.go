package crm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/leadline/leadline/fault"
)

// Reversal is what undoing a batch means for one record.
type Reversal struct {
	// Entry has a Restored change for each value to put back. Created marks a record that the batch made, which stays as it is.
	Entry
	// Kept lists the fields that stay, with Old as they are now and New as the batch wrote them.
	Kept []Change
	// Gone marks a record that the batch changed and that no longer exists.
	Gone bool
	// Err is set by Undo when the values could not be put back.
	Err error
}

// ErrNoStore is the outcome of an undo for a Sync without a Store, if there are values to put back.
var ErrNoStore = errors.New("the pipeline file no longer names it; name it again to undo its changes")

// PlanUndo returns a reversal for each key that the batch created or changed. It writes nothing,
// and reads only the records that the batch changed.
func (s *Sync) PlanUndo(ctx context.Context, batch int64, keys []string) ([]Reversal, error) {
	history, err := s.Journal.Entries(ctx, s.Name, keys)
	if err != nil {
		return nil, err
	}
	var reversals []Reversal
	var changed, fields []string
	traces := map[string]map[string]trace{}
	for _, key := range keys {
		entries := history[key]
		if i := slices.IndexFunc(entries, func(e Entry) bool { return e.Batch == batch && e.Created && e.Confirmed }); i >= 0 {
			reversals = append(reversals, Reversal{Entry: Entry{Batch: batch, Store: s.Name, Key: key, RemoteID: entries[i].RemoteID, Created: true}})
		} else if traces[key] = follow(batch, entries); len(traces[key]) > 0 {
			changed, fields = append(changed, key), slices.AppendSeq(fields, maps.Keys(traces[key]))
		}
	}
	remotes, err := s.findFields(ctx, changed, slices.Compact(slices.Sorted(slices.Values(fields))))
	if err != nil {
		return nil, err
	}
	for _, key := range changed {
		remote, exists := remotes[key]
		r := Reversal{Entry: Entry{Batch: batch, Store: s.Name, Key: key, RemoteID: remote.ID, At: time.Now()}}
		// The reply to a create can be lost, and so can the call.
		r.Created = slices.ContainsFunc(history[key], func(e Entry) bool { return e.Batch == batch && e.Created && arrived(&e, remote) })
		if r.Gone = !exists; exists && !r.Created {
			s.reverse(&r, remote, traces[key])
		}
		reversals = append(reversals, r)
	}
	return reversals, nil
}

func (s *Sync) findFields(ctx context.Context, keys, fields []string) (map[string]Remote, error) {
	switch finder, ok := s.Store.(FieldFinder); {
	case len(keys) == 0:
		return nil, nil
	case s.Store == nil:
		return nil, fault.NeedsPerson(s.Name, "%w", ErrNoStore)
	case ok:
		return finder.FindFields(ctx, keys, fields)
	}
	return s.Store.Find(ctx, keys)
}

// trace is what one batch did to a field.
type trace struct {
	old string
	// written holds the last value that it is known to have written, and any sent since without a reply.
	written []string
	// overtaken is a later batch whose value stands.
	overtaken int64
}

// follow returns the fields that a batch wrote and that have not been put back.
func follow(batch int64, entries []Entry) map[string]trace {
	traces := map[string]trace{}
	for _, e := range entries {
		for _, c := range e.Changes {
			t, ours := traces[c.Field]
			switch {
			case e.Batch == batch && c.Outcome == Restored && e.Confirmed:
				delete(traces, c.Field)
			case e.Batch == batch && c.Outcome == Written:
				if !ours || t.overtaken != 0 {
					t = trace{old: c.Old}
				}
				if e.Confirmed {
					t.written = nil
				}
				traces[c.Field] = trace{old: t.old, written: append(t.written, c.New)}
			case ours && c.Outcome == Written && e.Confirmed:
				traces[c.Field] = trace{t.old, t.written, cmp.Or(t.overtaken, e.Batch)}
			case ours && c.Outcome == Restored && e.Batch == t.overtaken:
				traces[c.Field] = trace{old: t.old, written: t.written}
			}
		}
	}
	return traces
}

// reverse puts back only the values that are still the batch's.
func (s *Sync) reverse(r *Reversal, remote Remote, traces map[string]trace) {
	_, readsAny := s.Store.(FieldFinder)
	mapped := s.Store.Mapping(remote).Names()
	for _, field := range slices.Sorted(maps.Keys(traces)) {
		t := traces[field]
		current, read := remote.Values[field]
		kept := Change{Field: field, Old: current, New: t.written[len(t.written)-1], Outcome: Kept}
		switch {
		case !read && !readsAny && !slices.Contains(mapped, field):
			kept.Why = "no longer mapped; map it again to undo it"
		case Same(current, t.old):
			continue
		case t.overtaken != 0:
			kept.Why = fmt.Sprintf("written since by batch %d", t.overtaken)
		case !slices.ContainsFunc(t.written, func(v string) bool { return Same(v, current) }):
			kept.Why = "edited since"
		default:
			r.Changes = append(r.Changes, Change{Field: field, Old: t.old, New: current, Outcome: Restored})
			continue
		}
		r.Kept = append(r.Kept, kept)
	}
}

// Undo applies reversals from PlanUndo, and sets Err on each. After any error it is safe to plan and undo again.
func (s *Sync) Undo(ctx context.Context, reversals []Reversal) error {
	var sent []*Reversal
	var entries []*Entry
	var writes []Write
	for i := range reversals {
		if r := &reversals[i]; len(r.Changes) > 0 {
			values := make(map[string]string, len(r.Changes))
			for _, c := range r.Changes {
				values[c.Field] = c.Old
			}
			sent, entries, writes = append(sent, r), append(entries, &r.Entry), append(writes, Write{Key: r.Key, ID: r.RemoteID, Values: values})
		}
	}
	// The fields are the person's from here on, so no delivery writes over what is put back.
	if err := s.Journal.Save(ctx, entries); err != nil || len(writes) == 0 {
		return err
	}
	for i, result := range s.Store.Write(ctx, writes) {
		if _, refused := errors.AsType[*FieldError](result.Err); refused {
			result.Err = fault.BadRow("%w", result.Err)
		}
		sent[i].Confirmed, sent[i].Err = result.Err == nil, result.Err
	}
	return s.Journal.Save(context.WithoutCancel(ctx), entries)
}
