// Package tasks moves work from the ledger's outbox to asynq. A task carries the
// ids of a leased chunk of jobs; first runs, retries and recovery all take this path.
package tasks

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/hibiken/asynq"

	"github.com/leadline/leadline/internal/ledger"
)

// Task types.
const (
	TypeEnrich  = "enrich"
	TypeDeliver = "deliver"
	// TypeTick is the schedule's. It carries nothing: the ledger knows whether a run is owed.
	TypeTick = "tick"
)

const (
	// A vendor's errors are kept in the ledger, so asynq only retries our own, such as a lost connection.
	maxRetry = 3
	timeout  = time.Hour
)

// Lane returns the asynq queue of demo requests or of lists. Each has a server of its own.
func Lane(ledgerID string, live bool) string {
	if live {
		return "leadline-" + ledgerID + "-live"
	}
	return "leadline-" + ledgerID + "-bulk"
}

// Queue says how one of the ledger's queues is handed out.
type Queue struct {
	Name     string
	Chunking ledger.Chunking
	// Linger is how long a list's jobs wait to fill a chunk while more are coming.
	Linger time.Duration
	// Live and Bulk are the chunks that one process works on at once, in each lane.
	// A queue that hangs fills only its own share, and so delays no other.
	Live, Bulk int
}

// Slots returns the chunks at once in a lane.
func (q Queue) Slots(live bool) int {
	if live {
		return q.Live
	}
	return q.Bulk
}

func newTask(lease ledger.Lease, lane string) (*asynq.Task, error) {
	kind := TypeDeliver
	if lease.Queue == ledger.Enrich {
		kind = TypeEnrich
	}
	payload, err := json.Marshal(lease)
	return asynq.NewTask(kind, payload, asynq.Queue(lane), asynq.TaskID(lease.Token), asynq.MaxRetry(maxRetry), asynq.Timeout(timeout)), err
}

// LeaseOf returns the lease that a task carries.
func LeaseOf(task *asynq.Task) (ledger.Lease, error) {
	var lease ledger.Lease
	if err := json.Unmarshal(task.Payload(), &lease); err != nil {
		return lease, fmt.Errorf("%w: %w", asynq.SkipRetry, err)
	}
	return lease, nil
}
