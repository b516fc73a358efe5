package ledger

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"time"

	"github.com/leadline/leadline/enrich"
)

// claimTime is how long a process that dies holds up the keys that it was buying.
const claimTime = 30 * time.Second

// Cache is the ledger as an enrich.Cache.
type Cache struct {
	ledger *Ledger
	batch  int64
	budget Budget
}

// Cache books spending to a batch, or with 0 to none, and keeps it within a budget.
func (l *Ledger) Cache(batch int64, budget Budget) Cache { return Cache{l, batch, budget} }

// Get implements enrich.Cache.
func (c Cache) Get(ctx context.Context, keys []string) (map[string]enrich.Entry, error) {
	entries := make(map[string]enrich.Entry, len(keys))
	err := c.ledger.reader.each(ctx, `SELECT key, saved_at, value FROM cache WHERE key IN (?*) AND value IS NOT NULL`, args{keys}, func(scan scanner) error {
		var key string
		var savedAt int64
		var value sql.RawBytes
		err := scan(&key, &savedAt, &value)
		entries[key] = enrich.Entry{Value: slices.Clone(value), SavedAt: time.UnixMicro(savedAt)}
		return err
	})
	return entries, err
}

// Claim implements enrich.Cache.
func (c Cache) Claim(ctx context.Context, order enrich.Order) (granted []string, err error) {
	var refusal error
	err = c.ledger.writeSoon(ctx, func(t *tx) error {
		var room int
		room, refusal = t.room(c.budget, order)
		granted = nil
		until := t.now.Add(claimTime)
		for _, key := range slices.Sorted(maps.Keys(order.Seen)) {
			if len(granted) < room && t.exec(`INSERT INTO cache (key, claimed_until) VALUES (?, ?) ON CONFLICT (key) DO UPDATE
				SET claimed_until = excluded.claimed_until WHERE cache.claimed_until < ? AND cache.saved_at = ?`,
				key, until, t.now, max(order.Seen[key].UnixMicro(), 0)) > 0 {
				granted = append(granted, key)
			}
		}
		t.hold(c.budget, granted, order.Most, until)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(granted) > 0 {
		c.extend(ctx, granted)
	}
	return granted, refusal
}

// extend keeps a claim alive for as long as its call runs.
func (c Cache) extend(ctx context.Context, keys []string) {
	timer := time.AfterFunc(claimTime/3, func() {
		c.extend(ctx, keys)
		_ = c.ledger.write(ctx, func(t *tx) error { // the next try still comes in time
			t.exec(`UPDATE cache SET claimed_until = ? WHERE key IN (?*) AND claimed_until > 0`, t.now.Add(claimTime), keys)
			t.exec(`UPDATE holds SET until_at = ? WHERE key IN (?*) AND until_at > ?`, t.now.Add(claimTime), keys, t.now)
			return nil
		})
	})
	context.AfterFunc(ctx, func() { timer.Stop() })
}

// Settle implements enrich.Cache.
func (c Cache) Settle(ctx context.Context, r enrich.Receipt) error {
	return c.ledger.writeSoon(ctx, func(t *tx) error {
		for _, key := range r.Claimed {
			if value, ok := r.Values[key]; ok {
				t.exec(`UPDATE cache SET value = ?, saved_at = ?, claimed_until = 0 WHERE key = ?`, string(value), t.now.UnixMicro(), key)
			} else if t.exec(`DELETE FROM cache WHERE key = ? AND value IS NULL`, key) == 0 {
				t.exec(`UPDATE cache SET claimed_until = 0 WHERE key = ?`, key)
			}
		}
		t.book(c.batch, c.budget, r)
		return nil
	})
}
