package ledger

import (
	"context"
	"time"
)

// QueueState sums up one queue in one lane, over the running batches.
type QueueState struct {
	Name         string
	Live         bool
	Open, Failed int
	// Oldest is when the first of the open jobs' leads arrived. It is zero if none is open.
	Oldest time.Time
}

// Queues returns every queue that has had work.
func (l *Ledger) Queues(ctx context.Context) ([]QueueState, error) {
	// A refresh's jobs have no submission, and are as old as their batch.
	return list(ctx, l.reader, `SELECT s.queue, b.cause = 'request' AS live, SUM(s.total - s.done - s.failed), SUM(s.failed),
			MIN(CASE WHEN j.first IS NOT NULL THEN COALESCE(m.created_at, b.created_at) END)
		FROM stages s JOIN batches b ON b.id = s.batch_id
		LEFT JOIN (SELECT batch_id, queue, MIN(submission_id) AS first FROM jobs WHERE NOT failed GROUP BY batch_id, queue) AS j
			ON j.batch_id = s.batch_id AND j.queue = s.queue
		LEFT JOIN submissions m ON m.id = j.first
		WHERE b.state = 'running' GROUP BY s.queue, live`,
		nil, func(q *QueueState) args { return args{&q.Name, &q.Live, &q.Open, &q.Failed, timeIn{&q.Oldest}} })
}
