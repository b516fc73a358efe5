package enrich

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/goccy/go-json"

	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/remote"
)

const (
	// CallLimit bounds one purchase.
	CallLimit = 75 * time.Second
	// A key that someone else is buying is read again at these intervals.
	firstRecheck, lastRecheck = 10 * time.Millisecond, 100 * time.Millisecond
	settleTries               = 30
)

// Purchase gets values through a Cache, so that each is paid for once however
// many workers want it. Every paid step of the pipeline is one.
type Purchase[T any] struct {
	Account
	// PerCall is how many keys one call takes.
	PerCall int
	// Most is the highest that a key can cost.
	Most func(key string) Cost
	// Usable reports whether a stored value still answers the need.
	Usable func(key string, value T, savedAt time.Time) bool
	// Turn waits until the vendor can be called. The claim comes after it, so a
	// demo request never waits for a list's place in a rate limit.
	Turn func(context.Context) (context.Context, error)
	// Buy calls the vendor. stale holds the stored values that were not usable.
	// Values that come with an error are kept, and the error goes to the other keys.
	Buy func(ctx context.Context, keys []string, stale map[string]T) (map[string]T, Cost, error)
}

// Bought is the outcome for one key.
type Bought[T any] struct {
	Value T
	Err   error
}

// shelf is what the cache holds for some keys.
type shelf[T any] struct {
	usable, stale map[string]T
	savedAt       map[string]time.Time
	missing       []string
}

// Get returns an outcome for every key. The keys must differ.
func (p Purchase[T]) Get(ctx context.Context, cache Cache, keys []string) map[string]Bought[T] {
	out := make(map[string]Bought[T], len(keys))
	var hits int
	for recheck := firstRecheck; len(keys) > 0; recheck = min(2*recheck, lastRecheck) {
		s, err := p.read(ctx, cache, keys)
		if err != nil {
			return failAll(out, keys, err)
		}
		for key, value := range s.usable {
			out[key] = Bought[T]{Value: value}
			hits++
		}
		if plan, ok := cache.(*Plan); ok {
			plan.want(p.Account, s.missing, p.Most)
			return failAll(out, keys, ErrNotBought)
		}
		var mu sync.Mutex
		var wg sync.WaitGroup
		for group := range slices.Chunk(s.missing, max(p.PerCall, 1)) {
			wg.Go(func() {
				bought := p.call(ctx, cache, group, s)
				mu.Lock()
				defer mu.Unlock()
				maps.Copy(out, bought)
			})
		}
		wg.Wait()
		keys = slices.DeleteFunc(s.missing, func(key string) bool { _, done := out[key]; return done })
		if len(keys) > 0 {
			if err := remote.Sleep(ctx, recheck); err != nil {
				return failAll(out, keys, err)
			}
		}
	}
	if hits > 0 {
		_ = cache.Settle(ctx, Receipt{Account: p.Account, Hits: hits}) // only a statistic
	}
	return out
}

func (p Purchase[T]) read(ctx context.Context, cache Cache, keys []string) (shelf[T], error) {
	entries, err := cache.Get(ctx, keys)
	s := shelf[T]{usable: map[string]T{}, stale: map[string]T{}, savedAt: map[string]time.Time{}}
	for _, key := range keys {
		var value T
		entry, ok := entries[key]
		s.savedAt[key] = entry.SavedAt
		if ok && json.Unmarshal(entry.Value, &value) == nil {
			if p.Usable(key, value, entry.SavedAt) {
				s.usable[key] = value
				continue
			}
			s.stale[key] = value
		}
		s.missing = append(s.missing, key)
	}
	return s, err
}

// call buys one group. Keys that someone else has claimed get no outcome.
func (p Purchase[T]) call(ctx context.Context, cache Cache, keys []string, s shelf[T]) map[string]Bought[T] {
	out := make(map[string]Bought[T], len(keys))
	ctx, done := context.WithCancel(ctx)
	defer done()
	ctx, err := p.Turn(ctx)
	if err != nil {
		return failAll(out, keys, err)
	}
	order := Order{Account: p.Account, Seen: make(map[string]time.Time, len(keys)), Most: p.Most(keys[0])}
	for _, key := range keys {
		order.Seen[key] = s.savedAt[key]
	}
	// From here on a shutdown waits for us: dropping the reply would mean paying again.
	ctx, ended := context.WithCancel(context.WithoutCancel(ctx))
	defer ended()
	claimed, err := cache.Claim(ctx, order)
	if err != nil {
		return failAll(out, keys, err)
	}
	if len(claimed) == 0 {
		return out
	}
	callCtx, cancel := context.WithTimeout(ctx, CallLimit)
	defer cancel()
	values, cost, err := p.Buy(callCtx, claimed, s.stale)
	receipt := Receipt{Account: p.Account, Claimed: claimed, Cost: cost, Values: make(map[string][]byte, len(values))}
	for key, value := range values {
		if encoded, err := json.Marshal(value); err == nil {
			receipt.Values[key], out[key] = encoded, Bought[T]{Value: value}
		}
	}
	if err := settle(ctx, cache, receipt); err != nil {
		return failAll(map[string]Bought[T]{}, claimed, err)
	}
	if fault.Is(err, fault.KindBadRow) && len(claimed) > 1 {
		// One bad key must not fail the others, so each is tried alone.
		for _, key := range claimed {
			if _, done := out[key]; !done {
				maps.Copy(out, p.call(ctx, cache, []string{key}, s))
			}
		}
		return out
	}
	if err == nil {
		return out
	}
	return failAll(out, claimed, err)
}

// settle holds on to a paid reply through a short outage of the cache.
func settle(ctx context.Context, cache Cache, receipt Receipt) error {
	err := cache.Settle(ctx, receipt)
	for try := 1; err != nil && try < settleTries; try++ {
		time.Sleep(time.Second)
		err = cache.Settle(ctx, receipt)
	}
	return err
}

// failAll gives err to each key that has no outcome yet.
func failAll[T any](out map[string]Bought[T], keys []string, err error) map[string]Bought[T] {
	for _, key := range keys {
		if _, done := out[key]; !done {
			out[key] = Bought[T]{Err: err}
		}
	}
	return out
}
