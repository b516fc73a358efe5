package worker_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/enrich/apollo"
	"github.com/leadline/leadline/enrich/score"
	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/internal/testserver"
	"github.com/leadline/leadline/lead"
	"github.com/leadline/leadline/tasks"
	"github.com/leadline/leadline/worker"
)

// inbox is a destination that counts what it gets, and hangs while hold is open.
type inbox struct {
	crm.Destination
	hold chan struct{}

	mu  sync.Mutex
	got map[string]int
}

func (in *inbox) Deliver(ctx context.Context, deliveries []crm.Delivery) []error {
	if in.hold != nil {
		select {
		case <-in.hold:
		case <-ctx.Done():
			return crm.Repeat(ctx.Err(), len(deliveries))
		}
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, d := range deliveries {
		in.got[d.Record.Lead.Email]++
	}
	return make([]error, len(deliveries))
}

// queue is a ledger and a broker, with two destinations.
type queue struct {
	*testing.T
	ledger      *ledger.Ledger
	broker      func() *tasks.Broker
	apollo      *fake.Apollo
	perSecond   float64
	quick, slow *inbox
}

func TestQueue(t *testing.T) {
	brokers := map[string]func(*testing.T) func() *tasks.Broker{
		"embedded": func(*testing.T) func() *tasks.Broker { return tasks.Embedded },
		"redis": func(t *testing.T) func() *tasks.Broker {
			url := testserver.Redis(t)
			return func() *tasks.Broker { return must(tasks.Connect(url)) }
		},
	}
	cases := map[string]func(*queue){
		"every lead is delivered once":           deliveredOnce,
		"a destination that hangs delays no one": hangingDestination,
		"a demo request passes a list":           liveFirst,
		"a stop loses nothing":                   stopAndResume,
	}
	for brokerName, broker := range brokers {
		for name, run := range cases {
			t.Run(brokerName+"/"+name, func(t *testing.T) {
				t.Parallel()
				q := &queue{T: t, broker: broker(t), apollo: fake.NewApollo(), quick: &inbox{got: map[string]int{}}, slow: &inbox{got: map[string]int{}}}
				q.ledger = must(ledger.OpenSQLite(t.Context(), t.TempDir()))
				t.Cleanup(func() { q.apollo.Close(); _ = q.ledger.Close() })
				run(q)
			})
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// start runs a worker until stop is called.
func (q *queue) start() (stop func()) {
	provider := apollo.New(apollo.Config{BaseURL: q.apollo.URL, Key: fake.Key, Gate: remote.Gates{}.New("apollo", q.perSecond)})
	w := &worker.Worker{
		Ledger: q.ledger, Broker: q.broker(), Self: ledger.Worker{ID: rand.Text()}, Log: slog.New(slog.DiscardHandler),
		Pipeline: &enrich.Pipeline{Providers: []enrich.Provider{provider}, Rubric: must(score.New(score.Default(true, false)))},
		Routes:   []worker.Route{{Name: "quick", Destination: q.quick, BatchSize: 100}, {Name: "slow", Destination: q.slow, BatchSize: 10}},
	}
	must(q.ledger.Join(q.Context(), w.Self))
	ctx, cancel := context.WithCancel(q.Context())
	var running sync.WaitGroup
	running.Go(func() {
		if err := w.Run(ctx); err != nil {
			q.Error(err)
		}
	})
	return func() { cancel(); running.Wait(); _ = w.Broker.Close() }
}

var destinations = []string{"quick", "slow"}

func person(i int) ledger.Arrival {
	domain := fmt.Sprintf("co%03d.example", i/2)
	return ledger.Arrival{Line: i + 1, Domain: domain, Lead: lead.Lead{Email: fmt.Sprintf("p%d@%s", i, domain)}}
}

func (q *queue) list(n int) int64 {
	b, _, err := q.ledger.OpenBatch(q.Context(), ledger.Batch{Cause: crm.List, Destinations: destinations})
	var rows []ledger.Arrival
	for i := range n {
		rows = append(rows, person(i))
	}
	must(0, err)
	must(0, q.ledger.Import(q.Context(), b, rows))
	must(q.ledger.Move(q.Context(), b.ID, ledger.Running, ledger.Importing))
	return b.ID
}

func (q *queue) done(batch int64, name string) (n int) {
	for _, stage := range must(q.ledger.Stages(q.Context(), batch)) {
		if stage.Queue == name {
			n = stage.Done
		}
	}
	return n
}

func (q *queue) await(batch int64, name string, n int) {
	q.Helper()
	for tick, deadline := time.Tick(5*time.Millisecond), time.Now().Add(2*time.Minute); q.done(batch, name) < n; <-tick {
		if time.Now().After(deadline) {
			q.Fatalf("%s has %d of %d", name, q.done(batch, name), n)
		}
	}
}

func (q *queue) once(n int) {
	q.Helper()
	for _, in := range []*inbox{q.quick, q.slow} {
		for i := range n {
			if email := person(i).Lead.Email; in.got[email] != 1 {
				q.Fatalf("%s was delivered %d times", email, in.got[email])
			}
		}
	}
	if q.apollo.Credits() != n/2 {
		q.Errorf("%d credits for %d companies", q.apollo.Credits(), n/2)
	}
}

func deliveredOnce(q *queue) {
	batch, stop := q.list(600), q.start()
	q.await(batch, "quick", 600)
	q.await(batch, "slow", 600)
	stop()
	q.once(600)
}

func hangingDestination(q *queue) {
	q.slow.hold = make(chan struct{})
	batch, stop := q.list(600), q.start()
	q.await(batch, "quick", 600)
	close(q.slow.hold)
	q.await(batch, "slow", 600)
	stop()
	q.once(600)
}

// The request's company is in a chunk that the list holds, at the back of a saturated rate limit.
func liveFirst(q *queue) {
	q.perSecond = 0.5
	batch := q.list(800)
	defer q.start()()
	for tick := time.Tick(5 * time.Millisecond); q.apollo.Credits() == 0; {
		<-tick
	}
	request := must(q.ledger.Submit(q.Context(), ledger.Batch{Cause: crm.Request, Digest: "demo", Destinations: destinations}, person(400)))
	q.await(request.Batch, "quick", 1)
	if calls, _ := q.apollo.Calls(); calls > 20 || q.done(batch, ledger.Enrich) == 800 {
		q.Errorf("the request came after %d of the list's 40 calls", calls)
	}
}

func stopAndResume(q *queue) {
	q.slow.hold = make(chan struct{})
	batch, stop := q.list(600), q.start()
	q.await(batch, ledger.Enrich, 1)
	stop()
	close(q.slow.hold)
	stop = q.start()
	q.await(batch, "quick", 600)
	q.await(batch, "slow", 600)
	stop()
	q.once(600)
}
