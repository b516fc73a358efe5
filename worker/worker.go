// Package worker runs the queue: a dispatcher, an asynq server for each lane, and their handlers.
package worker

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hibiken/asynq"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/tasks"
)

const (
	tendEvery = time.Second
	linger    = 5 * time.Second
	// grace is how long a shutdown waits for paid calls in flight.
	grace = 20 * time.Second
)

// Worker does the ledger's jobs.
type Worker struct {
	Ledger   *ledger.Ledger
	Broker   *tasks.Broker
	Self     ledger.Worker
	Pipeline *enrich.Pipeline
	Routes   []Route
	// Budget's Reserved share is left for demo requests by all other work.
	Budget ledger.Budget
	Log    *slog.Logger
	// Schedule is nil for a command that only works off its own batch.
	Schedule *Schedule

	dispatcher atomic.Pointer[tasks.Dispatcher]
}

// Wake tells a running worker that the ledger has new work.
func (w *Worker) Wake() {
	if d := w.dispatcher.Load(); d != nil {
		d.Wake()
	}
}

// Run works until ctx ends, then stores what is in flight and returns. The caller has joined the ledger as Self.
func (w *Worker) Run(ctx context.Context) error {
	queues := w.queues()
	dispatcher := tasks.NewDispatcher(w.Ledger, w.Broker.Doorbell(ctx, w.Ledger.ID), w.Self.ID, queues, w.Log)
	w.dispatcher.Store(dispatcher)

	mux := asynq.NewServeMux()
	mux.Handle(tasks.TypeEnrich, w.leased(ctx, w.enrich))
	mux.Handle(tasks.TypeDeliver, w.leased(ctx, w.deliver))
	mux.HandleFunc(tasks.TypeTick, w.tick)
	var running sync.WaitGroup
	for _, live := range []bool{true, false} {
		server := w.server(queues, live)
		if err := server.Start(mux); err != nil {
			return err
		}
		running.Go(func() { <-ctx.Done(); server.Shutdown() })
	}
	running.Go(func() { w.tend(ctx) })
	if w.Schedule != nil {
		running.Go(func() { w.schedule(ctx) })
	}
	dispatcher.Run(ctx)
	running.Wait()
	return w.Ledger.Leave(context.WithoutCancel(ctx), w.Self)
}

func (w *Worker) queues() []tasks.Queue {
	queues := []tasks.Queue{{Name: ledger.Enrich, Chunking: ledger.Chunking{Jobs: 500, Companies: 50}, Live: 32, Bulk: 8}}
	for _, r := range w.Routes {
		queues = append(queues, tasks.Queue{
			Name: r.Name, Chunking: ledger.Chunking{Jobs: r.BatchSize, Serial: r.Serial}, Linger: cmp.Or(r.Linger, linger), Live: 8, Bulk: 8,
		})
	}
	return queues
}

// server has a slot for every chunk that the dispatcher may lease, so no task waits in Redis while its lease runs.
func (w *Worker) server(queues []tasks.Queue, live bool) *asynq.Server {
	slots := 0
	for _, q := range queues {
		slots += q.Slots(live)
	}
	return asynq.NewServerFromRedisClient(w.Broker.Client, asynq.Config{
		Concurrency:       slots,
		Queues:            map[string]int{tasks.Lane(w.Ledger.ID, live): 1},
		TaskCheckInterval: time.Millisecond, // the doorbell does the waiting
		RetryDelayFunc:    func(int, error, *asynq.Task) time.Duration { return time.Second },
		ShutdownTimeout:   grace,
		Logger:            asynqLog{w.Log},
		LogLevel:          asynq.WarnLevel,
		ErrorHandler: asynq.ErrorHandlerFunc(func(ctx context.Context, task *asynq.Task, err error) {
			w.Log.WarnContext(ctx, "a task failed and will run again", "type", task.Type(), "error", err)
		}),
	})
}

func (w *Worker) tend(ctx context.Context) {
	for remote.Sleep(ctx, tendEvery) == nil {
		if err := errors.Join(w.Ledger.Tend(ctx, w.Self), w.announceStuck(ctx)); err != nil && !errors.Is(err, context.Canceled) {
			w.Log.WarnContext(ctx, "could not tend the ledger", "error", err)
		}
	}
}
