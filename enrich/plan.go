package enrich

import (
	"errors"
	"sync"
)

// ErrNotBought is the outcome, under a Plan, of whatever the cache does not hold.
var ErrNotBought = errors.New("it would have to be bought")

// Plan is a Cache for dry runs: it answers from another cache, and notes what is missing instead of buying it.
type Plan struct {
	Cache

	mu     sync.Mutex
	wanted map[Account]map[string]Cost
}

// Want is what a real run would buy from one account. A step that depends on it is not counted.
type Want struct {
	Keys int
	// Most is the highest that they can cost.
	Most Cost
}

func (p *Plan) want(account Account, keys []string, most func(string) Cost) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.wanted == nil {
		p.wanted = map[Account]map[string]Cost{}
	}
	for _, key := range keys {
		if p.wanted[account] == nil {
			p.wanted[account] = map[string]Cost{}
		}
		p.wanted[account][key] = most(key)
	}
}

// Wants returns what has been missing so far, each key counted once.
func (p *Plan) Wants() map[Account]Want {
	p.mu.Lock()
	defer p.mu.Unlock()
	wants := map[Account]Want{}
	for account, costs := range p.wanted {
		for _, cost := range costs {
			wants[account] = Want{wants[account].Keys + 1, wants[account].Most.Add(cost)}
		}
	}
	return wants
}
