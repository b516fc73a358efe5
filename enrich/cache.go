package enrich

import (
	"context"
	"maps"
	"sync"
	"time"
)

// Cache keeps paid replies, and lets one caller at a time buy each of them.
type Cache interface {
	// Get returns the entries that exist among keys.
	Get(ctx context.Context, keys []string) (map[string]Entry, error)
	// Claim returns the keys that the caller may now buy. It leaves out those that
	// are being bought, or were saved after the caller read them. When a budget
	// allows none of them it returns a fault. The claim lasts until Settle, or soon after ctx ends.
	Claim(ctx context.Context, order Order) ([]string, error)
	// Settle stores what was bought and ends the claim, also on keys without a value.
	Settle(ctx context.Context, receipt Receipt) error
}

// Entry is a stored reply.
type Entry struct {
	Value   []byte
	SavedAt time.Time
}

// Account says where spending is booked.
type Account struct {
	Vendor string `json:"vendor"`
	Step   string `json:"step"`
}

// Cost is what calls used up.
type Cost struct {
	Calls        int     `json:"calls"`
	Credits      float64 `json:"credits"`
	USD          float64 `json:"usd"`
	InputTokens  int     `json:"input_tokens"`
	OutputTokens int     `json:"output_tokens"`
}

// Add returns the sum of two costs.
func (c Cost) Add(o Cost) Cost {
	return Cost{c.Calls + o.Calls, c.Credits + o.Credits, c.USD + o.USD, c.InputTokens + o.InputTokens, c.OutputTokens + o.OutputTokens}
}

// Order asks to buy keys.
type Order struct {
	Account
	// Seen holds each key's SavedAt as the caller read it, or zero if it had no entry.
	Seen map[string]time.Time
	// Most is the highest that one key can cost.
	Most Cost
}

// Receipt ends an Order, or with no Claimed keys just books a cost or cache hits.
type Receipt struct {
	Account
	Claimed []string
	Values  map[string][]byte
	Cost    Cost
	// Hits counts the keys that the cache answered.
	Hits int
}

// MemoryCache is a Cache for programs that use the pipeline without a ledger. The zero value is ready.
type MemoryCache struct {
	mu      sync.Mutex
	entries map[string]Entry
	claimed map[string]bool
}

// Get implements Cache.
func (m *MemoryCache) Get(_ context.Context, keys []string) (map[string]Entry, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	found := map[string]Entry{}
	for _, key := range keys {
		if entry, ok := m.entries[key]; ok {
			found[key] = entry
		}
	}
	return found, nil
}

// Claim implements Cache.
func (m *MemoryCache) Claim(_ context.Context, order Order) ([]string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.claimed == nil {
		m.claimed, m.entries = map[string]bool{}, map[string]Entry{}
	}
	var granted []string
	for key := range maps.Keys(order.Seen) {
		if !m.claimed[key] && m.entries[key].SavedAt.Equal(order.Seen[key]) {
			m.claimed[key] = true
			granted = append(granted, key)
		}
	}
	return granted, nil
}

// Settle implements Cache.
func (m *MemoryCache) Settle(_ context.Context, receipt Receipt) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, key := range receipt.Claimed {
		delete(m.claimed, key)
		if value, ok := receipt.Values[key]; ok {
			m.entries[key] = Entry{value, time.Now()}
		}
	}
	return nil
}
