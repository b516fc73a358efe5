package tasks

import (
	"context"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"

	"github.com/leadline/leadline/internal/ledger"
)

// idlePoll finds the tasks that no dispatcher of this process queued.
const idlePoll = 250 * time.Millisecond

// Doorbell queues tasks and has them picked up at once. asynq polls, which forces a choice
// between a slow start and a busy idle process. So a poll that finds nothing is held
// back here, as a Redis hook, until there is a task.
type Doorbell struct {
	client *asynq.Client
	// bells holds a lane's bell under the key that asynq polls.
	bells map[string]chan struct{}
	off   <-chan struct{}
}

// Doorbell fits one to the broker for a ledger's lanes, until ctx ends.
func (b *Broker) Doorbell(ctx context.Context, ledgerID string) *Doorbell {
	d := &Doorbell{client: asynq.NewClientFromRedisClient(b.Client), bells: map[string]chan struct{}{}, off: ctx.Done()}
	for _, live := range []bool{true, false} {
		d.bells[pendingKey(Lane(ledgerID, live))] = make(chan struct{}, 1)
	}
	b.Client.AddHook(d)
	return d
}

func pendingKey(lane string) string { return "asynq:{" + lane + "}:pending" }

func (d *Doorbell) enqueue(ctx context.Context, lease ledger.Lease, lane string) error {
	task, err := newTask(lease, lane)
	if err == nil {
		_, err = d.client.EnqueueContext(ctx, task)
	}
	select {
	case d.bells[pendingKey(lane)] <- struct{}{}:
	default:
	}
	return err
}

// ProcessHook implements redis.Hook. It also holds back a poll that failed, on which asynq would spin.
func (d *Doorbell) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		const firstKey = 3 // after EVALSHA, the script and the number of keys
		err := next(ctx, cmd)
		if args := cmd.Args(); err != nil && len(args) > firstKey && !redis.HasErrorPrefix(err, "NOSCRIPT") {
			if key, _ := args[firstKey].(string); d.bells[key] != nil {
				select {
				case <-d.bells[key]:
				case <-time.After(idlePoll):
				case <-d.off:
				}
			}
		}
		return err
	}
}

// DialHook implements redis.Hook.
func (d *Doorbell) DialHook(next redis.DialHook) redis.DialHook { return next }

// ProcessPipelineHook implements redis.Hook.
func (d *Doorbell) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}
