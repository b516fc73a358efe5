package ledger

import (
	"context"
	"slices"
	"time"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/lead"
)

// Enrich is the queue of the pipeline. Every other queue is named after a destination.
const Enrich = "enrich"

// Batch is a file, a day of one form's requests, or a run of refresh or rescore.
type Batch struct {
	ID     int64     `json:"id"`
	Cause  crm.Cause `json:"cause"`
	Source string    `json:"source"`
	// Digest finds the batch again: the same file resumes it.
	Digest string `json:"-"`
	State  State  `json:"state"`
	// Destinations are fixed at intake.
	Destinations []string `json:"destinations"`
	// Kept lists the file's other columns, in order.
	Kept       []string `json:"-"`
	Rows       int      `json:"rows"`
	Duplicates int      `json:"duplicates"`
	Rejected   int      `json:"rejected"`
	// LastLine is how far an import has got.
	LastLine int `json:"-"`
	// FreshSince makes company facts from before this time stale.
	FreshSince time.Time `json:"-"`
	CreatedAt  time.Time `json:"created_at"`
}

// State says whether a batch's jobs are handed out.
type State string

// Only a running batch is worked on. It stays so when nothing is left to do.
const (
	Importing State = "importing"
	Running   State = "running"
	Paused    State = "paused"
	Cancelled State = "cancelled"
)

// Live reports whether the batch's work goes through the lane of demo requests.
func (b Batch) Live() bool { return b.Cause == crm.Request }

const batchColumns = `b.id, b.cause, b.source, b.digest, b.state, b.destinations, b.kept_columns,
	b.row_count, b.duplicates, b.rejected, b.last_line, b.fresh_since, b.created_at`

func (b *Batch) fields() args {
	return args{&b.ID, &b.Cause, &b.Source, &b.Digest, &b.State, jsonIn{&b.Destinations}, jsonIn{&b.Kept},
		&b.Rows, &b.Duplicates, &b.Rejected, &b.LastLine, timeIn{&b.FreshSince}, timeIn{&b.CreatedAt}}
}

// Batch returns one batch.
func (l *Ledger) Batch(ctx context.Context, id int64) (Batch, error) {
	var b Batch
	err := l.reader.one(ctx, `SELECT `+batchColumns+` FROM batches b WHERE id = ?`, args{id}, b.fields()...)
	return b, err
}

// Batches returns the newest batches with an id under before.
func (l *Ledger) Batches(ctx context.Context, before int64, limit int) ([]Batch, error) {
	return list(ctx, l.reader, `SELECT `+batchColumns+` FROM batches b WHERE id < ? ORDER BY id DESC LIMIT ?`, args{before, limit}, (*Batch).fields)
}

const unfinished = `(b.state = 'importing' OR b.state <> 'cancelled' AND
	EXISTS (SELECT 1 FROM stages s WHERE s.batch_id = b.id AND s.total > s.done + s.failed))`

// OpenBatch returns the unfinished batch with b's digest, or else stores b as importing.
func (l *Ledger) OpenBatch(ctx context.Context, b Batch) (opened Batch, resumed bool, err error) {
	err = l.write(ctx, func(t *tx) error {
		opened = Batch{}
		resumed = t.one(`SELECT `+batchColumns+` FROM batches b WHERE digest = ? AND `+unfinished, args{b.Digest}, opened.fields()...)
		if !resumed {
			b.State = Importing
			opened = t.addBatch(b)
		}
		return nil
	})
	return opened, resumed, err
}

func (t *tx) addBatch(b Batch) Batch {
	b.ID, b.CreatedAt = t.nextID("batches"), t.now.UTC().Truncate(time.Millisecond)
	b.Destinations = append([]string{}, b.Destinations...)
	t.exec(`INSERT INTO batches (id, cause, source, digest, state, destinations, kept_columns, row_count, duplicates, fresh_since, created_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		b.ID, string(b.Cause), b.Source, b.Digest, string(b.State), encode(b.Destinations), encode(b.Kept), b.Rows, b.Duplicates, b.FreshSince, b.CreatedAt)
	return b
}

// Move changes a batch's state if it is in one of the states from, and reports whether it did.
func (l *Ledger) Move(ctx context.Context, id int64, to State, from ...State) (moved bool, err error) {
	err = l.write(ctx, func(t *tx) error {
		var state State
		if !t.one(`SELECT state FROM batches WHERE id = ?`, args{id}, &state) {
			return ErrNotFound
		}
		if moved = slices.Contains(from, state); moved {
			t.exec(`UPDATE batches SET state = ? WHERE id = ?`, string(to), id)
		}
		return nil
	})
	return moved, err
}

// Cancel stops a batch for good. What is done stays, and the rest no longer shows as trouble.
func (l *Ledger) Cancel(ctx context.Context, id int64) error {
	return l.write(ctx, func(t *tx) error {
		if t.exec(`UPDATE batches SET state = 'cancelled' WHERE id = ?`, id) == 0 {
			return ErrNotFound
		}
		t.exec(`UPDATE jobs SET error = NULL WHERE batch_id = ? AND error IS NOT NULL`, id)
		t.exec(`UPDATE jobs SET parked_on = NULL WHERE parked_on IS NOT NULL AND batch_id = ?`, id)
		return nil
	})
}

// Stage counts a batch's jobs in one queue.
type Stage struct {
	Queue  string `json:"queue"`
	Total  int    `json:"total"`
	Done   int    `json:"done"`
	Failed int    `json:"failed"`
}

// Open returns the number of jobs that are still to do.
func (s Stage) Open() int { return s.Total - s.Done - s.Failed }

// Stages returns a batch's progress, the pipeline first.
func (l *Ledger) Stages(ctx context.Context, batch int64) ([]Stage, error) {
	return list(ctx, l.reader, `SELECT queue, total, done, failed FROM stages WHERE batch_id = ? ORDER BY queue <> 'enrich', queue`,
		args{batch}, func(s *Stage) args { return args{&s.Queue, &s.Total, &s.Done, &s.Failed} })
}

// count adds to a stage's counts.
func (t *tx) count(batch int64, s Stage) {
	t.exec(`INSERT INTO stages (batch_id, queue, total, done, failed) VALUES (?, ?, ?, ?, ?) ON CONFLICT (batch_id, queue) DO UPDATE
		SET total = stages.total + excluded.total, done = stages.done + excluded.done, failed = stages.failed + excluded.failed`,
		batch, s.Queue, s.Total, s.Done, s.Failed)
}

// Tiers counts the tiers that a batch's leads were given.
func (l *Ledger) Tiers(ctx context.Context, batch int64) (map[lead.Tier]int, error) {
	tiers := map[lead.Tier]int{}
	err := l.reader.each(ctx, `SELECT tier, n FROM tiers WHERE batch_id = ?`, args{batch}, func(scan scanner) error {
		var tier lead.Tier
		var n int
		err := scan(&tier, &n)
		tiers[tier] = n
		return err
	})
	return tiers, err
}

// Unfinished counts a batch's leads that still have work to do, and those whose only remaining work has failed.
func (l *Ledger) Unfinished(ctx context.Context, batch int64) (waiting, failed int, err error) {
	err = l.reader.one(ctx, `SELECT COALESCE(SUM(open), 0), COALESCE(SUM(1 - open), 0) FROM (
		SELECT MAX(CASE WHEN failed THEN 0 ELSE 1 END) AS open FROM jobs WHERE batch_id = ? AND kind = '' GROUP BY submission_id, email) AS people`,
		args{batch}, &waiting, &failed)
	return waiting, failed, err
}
