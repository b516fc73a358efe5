package crmtest

import (
	"context"
	"slices"
	"sync"

	"github.com/leadline/leadline/crm"
)

// Journal is a crm.Journal in memory. The zero value is empty.
type Journal struct {
	mu      sync.Mutex
	entries []crm.Entry
}

// Entries implements crm.Journal.
func (j *Journal) Entries(_ context.Context, store string, keys []string) (map[string][]crm.Entry, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	byKey := make(map[string][]crm.Entry, len(keys))
	for _, key := range keys {
		byKey[key] = nil
	}
	for _, e := range j.entries {
		if _, wanted := byKey[e.Key]; wanted && e.Store == store {
			e.Changes = slices.Clone(e.Changes)
			byKey[e.Key] = append(byKey[e.Key], e)
		}
	}
	return byKey, nil
}

// Save implements crm.Journal.
func (j *Journal) Save(_ context.Context, entries []*crm.Entry) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, e := range entries {
		if e.ID == 0 {
			j.entries = append(j.entries, crm.Entry{})
			e.ID = int64(len(j.entries))
		}
		j.entries[e.ID-1] = *e
		j.entries[e.ID-1].Changes = slices.Clone(e.Changes)
	}
	return nil
}
