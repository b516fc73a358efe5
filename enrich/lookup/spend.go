package lookup

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/fault"
)

// get makes a purchase for someone who is waiting. No queue retries research,
// so a passing fault gets one more try here, and ctx's deadline also ends a call in flight.
func get[T any](ctx context.Context, cache enrich.Cache, p enrich.Purchase[T], keys []string) map[string]enrich.Bought[T] {
	if deadline, ok := ctx.Deadline(); ok {
		buy := p.Buy
		p.Buy = func(ctx context.Context, keys []string, stale map[string]T) (map[string]T, enrich.Cost, error) {
			ctx, cancel := context.WithDeadline(ctx, deadline)
			defer cancel()
			return buy(ctx, keys, stale)
		}
	}
	bought := p.Get(ctx, cache, keys)
	again := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !fault.Is(bought[key].Err, fault.KindTryAgain) })
	if ctx.Err() == nil {
		maps.Copy(bought, p.Get(ctx, cache, again))
	}
	return bought
}

// modelCall is one paid call of a model.
type modelCall[T any] struct {
	model enrich.Model
	step  string
	// size is a prompt at least as long as the real one.
	size enrich.Prompt
	do   func(context.Context) (T, enrich.Cost, error)
}

// get returns the stored reply, or buys it. The key must change whenever the prompt does.
func (m modelCall[T]) get(ctx context.Context, cache enrich.Cache, key string) (T, error) {
	bought := get(ctx, cache, enrich.Purchase[T]{
		Account: enrich.Account{Vendor: "model", Step: m.step},
		Turn:    m.model.Turn,
		Most:    func(string) enrich.Cost { return enrich.Cost{USD: m.model.Most(m.size).USD} },
		Usable:  func(string, T, time.Time) bool { return true },
		Buy: func(ctx context.Context, _ []string, _ map[string]T) (map[string]T, enrich.Cost, error) {
			value, cost, err := m.do(ctx)
			if err != nil {
				return nil, cost, err
			}
			return map[string]T{key: value}, cost, nil
		},
	}, []string{key})[key]
	return bought.Value, bought.Err
}

// Step is what one part of an answer cost.
type Step struct {
	enrich.Account
	enrich.Cost
}

// meter adds up what is booked in a cache, step by step.
type meter struct {
	enrich.Cache

	mu    sync.Mutex
	steps []Step
}

func (m *meter) Settle(ctx context.Context, r enrich.Receipt) error {
	if err := m.Cache.Settle(ctx, r); err != nil || r.Cost.Calls == 0 {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if last := len(m.steps) - 1; last >= 0 && m.steps[last].Account == r.Account {
		m.steps[last].Cost = m.steps[last].Add(r.Cost)
	} else {
		m.steps = append(m.steps, Step{r.Account, r.Cost})
	}
	return nil
}
