package worker

import (
	"context"
	"time"

	"github.com/hibiken/asynq"

	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/tasks"
)

// catchUpEvery covers ticks that were missed while no process ran, or lost with Redis.
const catchUpEvery = 10 * time.Minute

// Schedule is the work that a service does by the clock.
type Schedule struct {
	// Cron, if set, says when to call Run, in Zone.
	Cron string
	Zone *time.Location
	// Run does whatever is owed. Every process calls it, also at start and between ticks, so it must be idempotent.
	Run func(context.Context) error
}

func (w *Worker) schedule(ctx context.Context) {
	if w.Schedule.Cron != "" {
		scheduler := asynq.NewSchedulerFromRedisClient(w.Broker.Client, &asynq.SchedulerOpts{
			Location: w.Schedule.Zone, Logger: asynqLog{w.Log}, LogLevel: asynq.FatalLevel,
		})
		_, err := scheduler.Register(w.Schedule.Cron, asynq.NewTask(tasks.TypeTick, nil), asynq.Queue(tasks.Lane(w.Ledger.ID, false)), asynq.MaxRetry(1))
		if err == nil {
			err = scheduler.Start()
			defer scheduler.Shutdown()
		}
		if err != nil {
			w.Log.ErrorContext(ctx, "could not start the schedule", "error", err)
		}
	}
	for more := true; more; more = remote.Sleep(ctx, catchUpEvery) == nil {
		if err := w.Schedule.Run(ctx); err != nil && ctx.Err() == nil {
			w.Log.WarnContext(ctx, "scheduled work failed and will run again", "error", err)
		}
	}
}

func (w *Worker) tick(ctx context.Context, _ *asynq.Task) error {
	if w.Schedule == nil {
		return nil
	}
	return w.Schedule.Run(ctx)
}
