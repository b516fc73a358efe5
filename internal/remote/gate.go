package remote

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/leadline/leadline/fault"
)

const (
	// After this many failures in a row the vendor counts as down, and leads are parked.
	outageAfter = 8
	maxOutage   = time.Minute
	// A refusal that needs a person stops calls just long enough for the ledger to park their leads.
	refusalHold = 2 * time.Second
	// LiveShare of an hourly or daily allowance is kept for demo requests.
	LiveShare = 0.1
)

// Gates makes the gates of one installation. The zero value paces within the process.
type Gates struct {
	// Slots shares rate limits between processes.
	Slots Slots
	// KeepForLive holds back part of each allowance for demo requests.
	KeepForLive bool
	Observe     Observer
}

// Observer hears of every call.
type Observer func(vendor string, took time.Duration, err error)

// New returns a gate for perSecond calls a second, or for any number if that is 0.
func (gs Gates) New(vendor string, perSecond float64) *Gate {
	if gs.Slots == nil {
		gs.Slots = &localSlots{next: map[string]time.Time{}}
	}
	return &Gate{Vendor: vendor, gates: gs, key: vendor, pace: pace{limit: perSecond}, head: make(chan struct{}, 1)}
}

// Gate decides when a vendor may be called: at its rate, live calls first, and
// not at all while it is paused or down.
type Gate struct {
	Vendor string

	gates Gates
	key   string
	// head admits one list call at a time to the next slot. The others wait
	// here without a reservation, so a live call never queues behind them.
	head chan struct{}

	mu       sync.Mutex
	pace     pace
	paused   hold // for every call
	reserved hold // for list calls only
	failures int
	outage   time.Duration
}

type hold struct {
	until time.Time
	err   error
}

// Branch returns a gate for an endpoint that the vendor limits separately. It
// has no limit when g has none.
func (g *Gate) Branch(name string, perSecond float64) *Gate {
	branch := g.gates.New(g.Vendor, min(perSecond, g.pace.limit))
	branch.key += "/" + name
	return branch
}

type (
	liveKey struct{}
	turnKey struct{}
)

// Live marks the calls made under ctx as a demo request's.
func Live(ctx context.Context) context.Context { return context.WithValue(ctx, liveKey{}, true) }

// IsLive reports whether ctx was marked by Live.
func IsLive(ctx context.Context) bool { return ctx.Value(liveKey{}) != nil }

type turn struct {
	gate *Gate
	used atomic.Bool
}

// Turn waits for a slot now, for the first call made under the returned context.
// A caller that must lock something does so after Turn, and so holds no lock in the queue.
func (g *Gate) Turn(ctx context.Context) (context.Context, error) {
	if err := g.wait(ctx); err != nil {
		return nil, err
	}
	return context.WithValue(ctx, turnKey{}, &turn{gate: g}), nil
}

// Allowance takes what a reply says is left of an hourly or daily allowance.
// List calls stop for a while when only the share of demo requests remains.
func (g *Gate) Allowance(left, limit int, recheck time.Duration) {
	if !g.gates.KeepForLive || float64(left) > float64(limit)*LiveShare {
		return
	}
	until := time.Now().Add(recheck)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.reserved = hold{until, fault.WaitUntil(g.Vendor, until, "the last %d calls of %s's allowance are kept for demo requests", left, g.Vendor)}
}

func (g *Gate) wait(ctx context.Context) error {
	if t, ok := ctx.Value(turnKey{}).(*turn); ok && t.gate == g && !t.used.Swap(true) {
		return nil
	}
	live := IsLive(ctx)
	if !live {
		select {
		case g.head <- struct{}{}:
			defer func() { <-g.head }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	for {
		interval, delay, err := g.next(live)
		if err != nil {
			return err
		}
		taken := delay <= 0
		if taken && interval > 0 {
			if delay, taken, err = g.gates.Slots.Take(ctx, g.key, interval, live); err != nil {
				return fault.TryAgain("the shared rate limit for %s is out of reach: %w", g.Vendor, err)
			}
		}
		if err := Sleep(ctx, delay); err != nil {
			return err
		}
		if taken {
			g.mu.Lock()
			g.pace.sent(time.Now())
			g.mu.Unlock()
			return nil
		}
	}
}

// next returns the time between calls, and how long a short rate limit still lasts.
func (g *Gate) next(live bool) (interval, delay time.Duration, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	now := time.Now()
	if !live && now.Before(g.reserved.until) {
		return 0, 0, g.reserved.err
	}
	delay = g.paused.until.Sub(now)
	if delay > shortWait || delay > 0 && !fault.Is(g.paused.err, fault.KindWait) {
		return 0, 0, g.paused.err
	}
	return g.pace.interval(now), delay, nil
}

func (g *Gate) report(err error, start time.Time) {
	now := time.Now()
	if g.gates.Observe != nil {
		g.gates.Observe(g.Vendor, now.Sub(start), err)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if reply, ok := errors.AsType[*Reply](err); ok && reply.Status == http.StatusConflict {
		err = nil // it is about one record, and shows that the vendor is up
	}
	if !fault.Is(err, fault.KindTryAgain) {
		g.failures, g.outage = 0, 0
	}
	if err == nil {
		return
	}
	switch f := fault.Of(err); f.Kind {
	case fault.KindWait:
		g.pace.throttled(start, now)
		if f.Until.After(g.paused.until) {
			g.paused = hold{f.Until, err}
		}
	case fault.KindNeedsPerson:
		g.paused = hold{now.Add(refusalHold), err}
	case fault.KindTryAgain:
		if g.failures++; g.failures >= outageAfter && now.After(g.paused.until) {
			g.outage = min(max(2*g.outage, 4*time.Second), maxOutage)
			until := now.Add(g.outage)
			g.paused = hold{until, fault.WaitUntil(g.Vendor, until, "%s seems to be down: %v", g.Vendor, err)}
		}
	case fault.KindBadRow:
	}
}

// Sleep waits for d, or until ctx ends.
func Sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return ctx.Err()
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
