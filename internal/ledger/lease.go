package ledger

import (
	"context"
	"crypto/rand"
	"errors"
	"time"
)

// LeaseTime is how long a lease lasts unless it is renewed.
const LeaseTime = 15 * time.Second

// ErrLeaseLost means that a lease ran out or was finished, and its jobs may be someone else's.
var ErrLeaseLost = errors.New("the lease was lost")

// Lease is the right to work on a chunk of one batch's jobs in one queue.
type Lease struct {
	Token string  `json:"token"`
	Batch int64   `json:"batch"`
	Queue string  `json:"queue"`
	Jobs  []int64 `json:"jobs"`
}

// Backlog is one batch's unfinished work in one queue.
type Backlog struct {
	Batch int64
	Queue string
	Live  bool
	Open  int
	// Due is when the first job that is not leased may run. It is zero if there is none.
	Due time.Time
}

// Backlogs lists the unfinished work of running batches, demo requests first.
func (l *Ledger) Backlogs(ctx context.Context) ([]Backlog, error) {
	return list(ctx, l.reader, `SELECT s.batch_id, s.queue, b.cause = 'request' AS live, s.total - s.done - s.failed,
			(SELECT MIN(due) FROM jobs j WHERE j.batch_id = s.batch_id AND j.queue = s.queue AND j.lease IS NULL)
		FROM stages s CROSS JOIN batches b WHERE b.id = s.batch_id AND s.total > s.done + s.failed AND b.state = 'running'
		ORDER BY live DESC, s.batch_id`,
		nil, func(b *Backlog) args { return args{&b.Batch, &b.Queue, &b.Live, &b.Open, timeIn{&b.Due}} })
}

// Held describes a lease that is out.
type Held struct {
	Owner string
	Queue string
	Live  bool
}

// Leases lists the leases that are out.
func (l *Ledger) Leases(ctx context.Context) ([]Held, error) {
	return list(ctx, l.reader, `SELECT owner, queue, live FROM leases`, nil, func(h *Held) args { return args{&h.Owner, &h.Queue, &h.Live} })
}

// Chunking says how a queue's jobs are cut into chunks.
type Chunking struct {
	// Jobs is the most in a chunk.
	Jobs int
	// Companies, if set, is the most domains in a chunk. Colleagues then travel together.
	Companies int
	// Full takes no chunk that has room left.
	Full bool
	// Serial allows one chunk at a time in the whole queue.
	Serial bool
}

// Take leases up to n chunks of a backlog's due jobs. A destination never has one address in two chunks at once.
func (l *Ledger) Take(ctx context.Context, owner string, b Backlog, c Chunking, n int) (leases []Lease, err error) {
	err = l.write(ctx, func(t *tx) error {
		for leases = nil; len(leases) < n; {
			if c.Serial && t.one(`SELECT 1 FROM leases WHERE queue = ?`, args{b.Queue}, new(int)) {
				break
			}
			lease := Lease{Token: rand.Text(), Batch: b.Batch, Queue: b.Queue, Jobs: t.chunk(b, c)}
			if len(lease.Jobs) == 0 || c.Full && len(lease.Jobs) < c.Jobs {
				break
			}
			t.exec(`INSERT INTO leases (token, owner, queue, live, expires) VALUES (?, ?, ?, ?, ?)`, lease.Token, owner, b.Queue, b.Live, t.now.Add(LeaseTime))
			t.exec(`UPDATE jobs SET lease = ? WHERE id IN (?*)`, lease.Token, lease.Jobs)
			leases = append(leases, lease)
		}
		return nil
	})
	return leases, err
}

func (t *tx) chunk(b Backlog, c Chunking) (ids []int64) {
	// Enrichment is grouped by domain, and deliveries are kept apart by address.
	query := `SELECT id, domain FROM jobs j WHERE batch_id = ? AND queue = ? AND lease IS NULL AND due <= ?`
	if b.Queue != Enrich {
		query = `SELECT id, email FROM jobs j WHERE batch_id = ? AND queue = ? AND lease IS NULL AND due <= ?
			AND NOT EXISTS (SELECT 1 FROM jobs o WHERE o.queue = j.queue AND o.email = j.email AND o.lease IS NOT NULL)`
	}
	seen := map[string]bool{}
	t.each(query+` ORDER BY due, domain LIMIT ?`, args{b.Batch, b.Queue, t.now, c.Jobs}, func(scan scanner) error {
		var id int64
		var key string
		err := scan(&id, &key)
		if !seen[key] && c.Companies > 0 && len(seen) == c.Companies {
			return errEnough
		}
		if !seen[key] || b.Queue == Enrich {
			ids, seen[key] = append(ids, id), true
		}
		return err
	})
	return ids
}

// Renew extends a lease.
func (l *Ledger) Renew(ctx context.Context, lease Lease) error {
	var held bool
	err := l.write(ctx, func(t *tx) error {
		held = t.exec(`UPDATE leases SET expires = ? WHERE token = ?`, t.now.Add(LeaseTime), lease.Token) > 0
		return nil
	})
	if err == nil && !held {
		return ErrLeaseLost
	}
	return err
}

// Release gives a lease's jobs back untouched.
func (l *Ledger) Release(ctx context.Context, lease Lease) error {
	return l.write(ctx, func(t *tx) error { t.release(`token = ?`, lease.Token); return nil })
}

// release ends the leases that match a condition.
func (t *tx) release(condition string, values ...any) {
	if tokens := listIn(t, `DELETE FROM leases WHERE `+condition+` RETURNING token`, values, itself[string]); len(tokens) > 0 {
		t.exec(`UPDATE jobs SET lease = NULL WHERE lease IS NOT NULL AND lease IN (?*)`, tokens)
	}
}
