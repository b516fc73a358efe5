package remote

import (
	"context"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// slack is how late a caller may wake without losing its place in the rhythm.
const slack = 15 * time.Millisecond

// Slots hands out evenly spaced moments at which to call.
type Slots interface {
	// Take returns the time until the next slot. It takes that slot if it is due
	// now, or if reserve is set; otherwise the caller asks again after the delay.
	Take(ctx context.Context, key string, interval time.Duration, reserve bool) (delay time.Duration, taken bool, err error)
}

// localSlots serves one gate.
type localSlots struct {
	mu   sync.Mutex
	next time.Time
}

func (s *localSlots) Take(_ context.Context, _ string, interval time.Duration, reserve bool) (time.Duration, bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	delay := max(s.next.Sub(now), -slack)
	if delay > 0 && !reserve {
		return delay, false, nil
	}
	s.next = now.Add(delay + interval)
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
	micros, err := takeSlot.Run(ctx, s.Client, []string{s.Prefix + key}, interval.Microseconds(), slack.Microseconds(), reserve).Int64()
	return time.Duration(micros) * time.Microsecond, micros <= 0 || reserve, err
}
