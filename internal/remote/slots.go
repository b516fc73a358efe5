package remote

import (
	"context"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// slack is how far back a caller may use slots that went unused. For a list that only makes up
// for waking late. It lets a demo request's few parallel calls start together at an idle vendor.
func slack(interval time.Duration, live bool) time.Duration {
	if burst := 250 * time.Millisecond; live && interval < burst {
		return burst
	}
	return 15 * time.Millisecond
}

// Slots hands out evenly spaced moments at which to call.
type Slots interface {
	// Take returns the time until the next slot. It takes that slot if it is due
	// now, or if reserve is set; otherwise the caller asks again after the delay.
	Take(ctx context.Context, key string, interval time.Duration, reserve bool) (delay time.Duration, taken bool, err error)
}

// localSlots serves one process.
type localSlots struct {
	mu   sync.Mutex
	next map[string]time.Time
}

func (s *localSlots) Take(_ context.Context, key string, interval time.Duration, reserve bool) (time.Duration, bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	delay := max(s.next[key].Sub(now), -slack(interval, reserve))
	if delay > 0 && !reserve {
		return delay, false, nil
	}
	s.next[key] = now.Add(delay + interval)
	return delay, true, nil
}

// RedisSlots shares slots between processes, on the Redis server's clock.
type RedisSlots struct {
	Client redis.Scripter
	Prefix string
}

var takeSlot = redis.NewScript(`
local time = redis.call("TIME")
local now = time[1] * 1e6 + time[2]
local delay = math.max(tonumber(redis.call("GET", KEYS[1]) or 0) - now, -tonumber(ARGV[2]))
if delay <= 0 or ARGV[3] == "1" then
	redis.call("SET", KEYS[1], string.format("%.0f", now + delay + ARGV[1]), "EX", 3600)
end
return delay`)

// Take implements Slots.
func (s RedisSlots) Take(ctx context.Context, key string, interval time.Duration, reserve bool) (time.Duration, bool, error) {
	micros, err := takeSlot.Run(ctx, s.Client, []string{s.Prefix + key}, interval.Microseconds(), slack(interval, reserve).Microseconds(), reserve).Int64()
	return time.Duration(micros) * time.Microsecond, micros <= 0 || reserve, err
}
