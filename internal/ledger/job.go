package ledger

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/leadline/leadline/fault"
)

const (
	firstDelay, longestDelay = 500 * time.Millisecond, 5 * time.Minute
	// A vendor that needs a person is tried again this often, so a fix needs no further step.
	probeEvery = time.Minute
	// A demo request checks on a paused vendor at least this often.
	liveProbeEvery = 15 * time.Second
)

// Job is one lead's work in one queue.
type Job struct {
	ID int64
	// Kind is empty for the usual work of its queue.
	Kind  Kind
	Email string
	// Submission is 0 in a refresh or a rescore.
	Submission int64
	// Note is an alert's text.
	Note     string
	Attempts int
}

// Jobs returns a lease's jobs, or ErrLeaseLost if none is left to it.
func (l *Ledger) Jobs(ctx context.Context, lease Lease) ([]Job, error) {
	jobs, err := list(ctx, l.reader, `SELECT id, kind, email, submission_id, note, attempts FROM jobs WHERE id IN (?*) AND lease = ? ORDER BY id`,
		args{lease.Jobs, lease.Token}, func(j *Job) args { return args{&j.ID, &j.Kind, &j.Email, &j.Submission, &j.Note, &j.Attempts} })
	if err == nil && len(jobs) == 0 {
		return nil, ErrLeaseLost
	}
	return jobs, err
}

// Outcome is how the work on a lease ended.
type Outcome struct {
	Lease Lease
	Jobs  []Job
	// Errs holds, for each job, nil when it is done and else a fault.
	Errs []error
	// Announcers are the batch's destinations that are told of pauses and of its end.
	Announcers []string
}

// Finish ends a lease on a destination's queue.
func (l *Ledger) Finish(ctx context.Context, o Outcome) error {
	return l.finish(ctx, o, func(*tx, bool) {})
}

// finish commits results together with the outcomes, and neither if the lease is lost.
func (l *Ledger) finish(ctx context.Context, o Outcome, results func(t *tx, live bool)) error {
	var held bool
	err := l.write(ctx, func(t *tx) error {
		var live bool
		if held = t.one(`DELETE FROM leases WHERE token = ? RETURNING live`, args{o.Lease.Token}, &live); held {
			t.settle(o, live)
			results(t, live)
		}
		return nil
	})
	if err == nil && !held {
		return ErrLeaseLost
	}
	return err
}

func (t *tx) settle(o Outcome, live bool) {
	// Jobs that met the same trouble are updated together, and come back together.
	type trouble struct {
		text     string
		attempts int
	}
	var done, interrupted []int64
	troubled, faults := map[trouble][]int64{}, map[trouble]*fault.Error{}
	for i, job := range o.Jobs {
		switch err := o.Errs[i]; {
		case err == nil:
			done = append(done, job.ID)
		case errors.Is(err, context.Canceled):
			interrupted = append(interrupted, job.ID)
		default:
			key := trouble{err.Error(), job.Attempts}
			troubled[key], faults[key] = append(troubled[key], job.ID), fault.Of(err)
		}
	}
	stage := Stage{Queue: o.Lease.Queue, Done: t.exec(`DELETE FROM jobs WHERE id IN (?*)`, done)}
	if len(interrupted) > 0 {
		t.exec(`UPDATE jobs SET lease = NULL WHERE id IN (?*)`, interrupted)
	}
	jitter := 1 + rand.Float64()/4
	for key, ids := range troubled {
		var due, parkedOn, text any = nil, nil, key.text
		f, attempts := faults[key], key.attempts
		switch {
		case f.Pauses():
			until := t.pause(f)
			t.alert(o, f.Vendor)
			// The reason stands once, with the pause, so that a long parked list is not scanned for troubles.
			if parkedOn, text = f.Vendor, nil; live {
				due = min(millis(until), millis(t.now.Add(liveProbeEvery)))
			}
		case f.Kind == fault.KindTryAgain:
			attempts++
			due = t.now.Add(time.Duration(float64(min(firstDelay<<min(key.attempts, 10), longestDelay)) * jitter))
		}
		failed := f.Kind == fault.KindBadRow
		n := t.exec(`UPDATE jobs SET lease = NULL, due = ?, parked_on = ?, attempts = ?, failed = ?, error = ? WHERE id IN (?*)`,
			due, parkedOn, attempts, failed, text, ids)
		if failed {
			stage.Failed += n
		}
	}
	t.count(o.Lease.Batch, stage)
}

// Trouble is a reason for which jobs wait or have failed.
type Trouble struct {
	Batch  int64  `json:"batch"`
	Queue  string `json:"queue"`
	Failed bool   `json:"failed"`
	Error  string `json:"error"`
	Leads  int    `json:"leads"`
	// Example is one of the addresses.
	Example string `json:"example,omitempty"`
}

// Troubles returns the commonest reasons why jobs failed or are being tried again, in one batch or, with 0, in all.
// Jobs that wait for a paused vendor are told of by Pauses.
func (l *Ledger) Troubles(ctx context.Context, batch int64) ([]Trouble, error) {
	return list(ctx, l.reader, `SELECT batch_id, queue, failed, error, COUNT(*) AS n, MIN(email) FROM jobs
		WHERE error IS NOT NULL AND parked_on IS NULL AND CAST(? AS BIGINT) IN (0, batch_id) GROUP BY batch_id, queue, failed, error ORDER BY n DESC, error LIMIT 10`,
		args{batch}, func(t *Trouble) args { return args{&t.Batch, &t.Queue, &t.Failed, &t.Error, &t.Leads, &t.Example} })
}

// Retry makes failed and backed-off jobs due now, in one batch or, with 0, in all. It returns how many had failed.
func (l *Ledger) Retry(ctx context.Context, batch int64) (failed int, err error) {
	err = l.write(ctx, func(t *tx) error {
		type stage struct {
			batch int64
			Stage
		}
		failed = 0
		for _, s := range listIn(t, `SELECT batch_id, queue, COUNT(*) FROM jobs WHERE error IS NOT NULL AND failed AND CAST(? AS BIGINT) IN (0, batch_id) GROUP BY batch_id, queue`,
			args{batch}, func(s *stage) args { return args{&s.batch, &s.Queue, &s.Failed} }) {
			failed += s.Failed
			t.count(s.batch, Stage{Queue: s.Queue, Failed: -s.Failed})
		}
		t.exec(`UPDATE jobs SET due = ?, attempts = 0, failed = FALSE, error = NULL
			WHERE error IS NOT NULL AND parked_on IS NULL AND lease IS NULL AND CAST(? AS BIGINT) IN (0, batch_id)`, t.now, batch)
		return nil
	})
	return failed, err
}
