package tasks

import (
	"context"
	"errors"
	"net"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
)

// Broker is the Redis that asynq runs on. It holds nothing that the ledger cannot queue again.
type Broker struct {
	Client redis.UniversalClient
	stop   func()
}

// Embedded returns a broker inside this process, which opens no port.
func Embedded() *Broker {
	logging.Disable()
	server := miniredis.NewMiniRedis()
	client := redis.NewClient(&redis.Options{
		Dialer: func(context.Context, string, string) (net.Conn, error) { return server.Dial() },
	})
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		// miniredis expires keys only when told that time has passed.
		tick := time.NewTicker(time.Second)
		defer tick.Stop()
		for {
			select {
			case <-tick.C:
				server.FastForward(time.Second)
			case <-ctx.Done():
				return
			}
		}
	}()
	return &Broker{Client: client, stop: stop}
}

// Connect returns a broker on a Redis server or behind Sentinel.
func Connect(address string) (*Broker, error) {
	logging.Disable() // it would log every failed dial; the dispatcher reports an outage once a second
	options, err := asynq.ParseRedisURI(address)
	if err != nil {
		// The parser's error could quote the password.
		return nil, errors.New("the Redis address must be a redis://, rediss:// or redis-sentinel:// URL")
	}
	return &Broker{Client: options.MakeRedisClient().(redis.UniversalClient), stop: func() {}}, nil
}

// Close disconnects.
func (b *Broker) Close() error {
	b.stop()
	return b.Client.Close()
}
