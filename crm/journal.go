package crm

import (
	"context"
	"slices"
	"time"
)

// Journal remembers what was written where. It is how we tell our values from a person's.
type Journal interface {
	// Entries returns each key's entries in a store, oldest first.
	Entries(ctx context.Context, store string, keys []string) (map[string][]Entry, error)
	// Save durably adds the entries whose ID is 0, setting it, and updates the others.
	Save(ctx context.Context, entries []*Entry) error
}

// Entry records one visit to one of a destination's records.
type Entry struct {
	ID    int64 `json:"-"`
	Batch int64 `json:"batch"`
	// Store names the destination and its object, such as "hubspot/contacts".
	Store string `json:"store"`
	// Key is the email address or the company's domain.
	Key      string `json:"key"`
	RemoteID string `json:"remote_id,omitempty"`
	Created  bool   `json:"created,omitempty"`
	// Confirmed is false from just before a write until its reply, or a later read, shows that it happened.
	Confirmed bool      `json:"confirmed"`
	Changes   []Change  `json:"changes,omitempty"`
	At        time.Time `json:"at"`
}

// Verb says in a word or two what the entry did.
func (e Entry) Verb() string {
	has := func(o Outcome) bool {
		return slices.ContainsFunc(e.Changes, func(c Change) bool { return c.Outcome == o })
	}
	switch {
	case has(Restored):
		return "undone"
	case !e.Created && !has(Written):
		return "unchanged"
	case !e.Confirmed:
		return "sent, not confirmed"
	case e.Created:
		return "created"
	}
	return "updated"
}

// Change is what happened to one field.
type Change struct {
	Field string `json:"field"`
	// Old is the value that was there, and New the one that we had for it.
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
	// Outcome is empty when New was written.
	Outcome Outcome `json:"outcome,omitempty"`
	// Why explains a dropped value.
	Why string `json:"why,omitempty"`
}

// Outcome says why a field does not hold our value.
type Outcome string

const (
	// Written means that it does.
	Written Outcome = ""
	// Kept means that a person set or cleared the field. It is theirs from then on.
	Kept Outcome = "kept"
	// Dropped means that the destination does not take the value.
	Dropped Outcome = "dropped"
	// Restored means that an undo put Old back. The field is the person's from then on.
	Restored Outcome = "restored"
)

// memory is what the journal knows of one field.
type memory struct {
	// ours holds the last value known to be written, and any sent since without a reply.
	ours []string
	// written is set once a write of ours is confirmed, so that a blank means someone cleared it.
	written bool
	theirs  bool
	last    Change
}

// recall folds a record's entries. Creating the record anew forgets the one that was deleted.
func recall(entries []Entry) map[string]memory {
	fields := map[string]memory{}
	for _, e := range entries {
		if e.Created && e.Confirmed {
			clear(fields)
		}
		for _, c := range e.Changes {
			m := fields[c.Field]
			switch {
			case c.Outcome == Kept || c.Outcome == Restored:
				m.theirs = true
			case c.Outcome == Written && e.Confirmed:
				m.ours, m.written = []string{c.New}, true
			case c.Outcome == Written:
				m.ours = append(slices.Clip(m.ours), c.New)
			}
			m.last = c
			fields[c.Field] = m
		}
	}
	return fields
}

// inherited weakens the entries about a record from which this one was made. A value that
// came along is still ours, but a blank was never filled, and so was not cleared by anyone.
func inherited(entries []Entry, sameKind func(id string) bool) []Entry {
	entries = slices.Clone(entries)
	for i, e := range entries {
		if !sameKind(e.RemoteID) {
			entries[i].Confirmed = false
			entries[i].Changes = slices.DeleteFunc(slices.Clone(e.Changes), func(c Change) bool { return c.Outcome != Written })
		}
	}
	return entries
}
