package remote

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/testserver"
)

// These tests run on synctest's clock, so their times are exact and take no time.

func TestALiveCallTakesTheNextSlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := Gates{}.New("vendor", 10)
		start := time.Now()
		var list sync.WaitGroup
		for range 100 {
			list.Go(func() { _ = gate.wait(t.Context()) })
		}
		time.Sleep(time.Second)
		asked := time.Now()
		if err := gate.wait(Live(t.Context())); err != nil || time.Since(asked) > 105*time.Millisecond {
			t.Errorf("waited %s behind a list, error %v", time.Since(asked), err)
		}
		list.Wait()
		if took := time.Since(start); took < 10*time.Second || took > 10500*time.Millisecond {
			t.Errorf("101 calls at 10 a second took %s", took)
		}
	})
}

func TestTheRateAdaptsToALowerLimit(t *testing.T) {
	for _, setting := range []float64{50, 0} {
		synctest.Test(t, func(t *testing.T) {
			const limit, wanted = 10, 1000
			gate := Gates{}.New("vendor", setting)
			start, window := time.Now(), time.Now()
			var inWindow, served, refused int
			for served < wanted {
				if err := gate.wait(t.Context()); err != nil {
					t.Fatal(err)
				}
				sent := time.Now()
				if sent.Sub(window) >= time.Second {
					window, inWindow = sent, 0
				}
				if inWindow++; inWindow > limit {
					refused++
					gate.report(fault.WaitUntil("vendor", sent.Add(time.Second), "slow down"), sent)
				} else {
					served++
				}
			}
			if took := time.Since(start); refused*20 > wanted || took > 125*time.Second {
				t.Errorf("set to %v: %d calls refused, and %s for what could take 100 s", setting, refused, took)
			}
		})
	}
}

func TestAnOutageParksCallsAndEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := Gates{}.New("vendor", 0)
		for range outageAfter {
			gate.report(fault.TryAgain("503"), time.Now())
		}
		if err := gate.wait(t.Context()); !fault.Is(err, fault.KindWait) {
			t.Fatalf("during an outage: got %v", err)
		}
		time.Sleep(maxOutage)
		if err := gate.wait(t.Context()); err != nil {
			t.Fatalf("after it: got %v", err)
		}
	})
}

func TestTheEndOfAnAllowanceIsKeptForDemoRequests(t *testing.T) {
	gate := Gates{KeepForLive: true}.New("vendor", 0)
	gate.Allowance(10, 100, time.Hour)
	if err := gate.wait(t.Context()); !fault.Is(err, fault.KindWait) {
		t.Errorf("a list call: got %v", err)
	}
	if err := gate.wait(Live(t.Context())); err != nil {
		t.Errorf("a live call: got %v", err)
	}
}

func TestProcessesShareSlotsThroughRedis(t *testing.T) {
	options, err := redis.ParseURL(testserver.Redis(t))
	if err != nil {
		t.Fatal(err)
	}
	take := func(reserve bool) (time.Duration, bool) {
		client := redis.NewClient(options)
		defer client.Close()
		delay, taken, err := RedisSlots{Client: client}.Take(context.Background(), "vendor", 20*time.Minute, reserve)
		if err != nil {
			t.Fatal(err)
		}
		return delay.Round(20 * time.Minute), taken
	}
	for i, c := range []struct {
		reserve, taken bool
		delay          time.Duration
	}{{false, true, 0}, {false, false, 20 * time.Minute}, {true, true, 20 * time.Minute}, {false, false, 40 * time.Minute}} {
		if delay, taken := take(c.reserve); delay != c.delay || taken != c.taken {
			t.Errorf("call %d: got %s, %v", i, delay, taken)
		}
	}
}
