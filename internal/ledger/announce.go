package ledger

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/leadline/leadline/lead"
)

// Kind marks a job that is not the plain delivery of a record.
type Kind string

// These go only to a destination that people read as it arrives.
const (
	// Digest sums up a batch whose enrichment has ended.
	Digest Kind = "digest"
	// Alert says that a vendor is paused.
	Alert Kind = "alert"
	// Early announces a demo request that is stuck.
	Early Kind = "early"
)

// alertAfter is the shortest pause that is worth an alert, unless it needs a person.
const alertAfter = 2 * time.Minute

func (t *tx) announce(batch int64, queue string, job Job) {
	t.exec(`INSERT INTO jobs (batch_id, queue, kind, email, submission_id, note, due) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		batch, queue, string(job.Kind), job.Email, job.Submission, job.Note, t.now)
	t.count(batch, Stage{Queue: queue, Total: 1})
}

// digest queues a batch's digest with its last result, and only once.
func (t *tx) digest(o Outcome) {
	batch := o.Lease.Batch
	if len(o.Announcers) == 0 || t.one(`SELECT 1 FROM stages WHERE batch_id = ? AND queue = 'enrich' AND total > done + failed`, args{batch}, new(int)) ||
		t.exec(`INSERT INTO meta (key, value) VALUES (?, '') ON CONFLICT DO NOTHING`, fmt.Sprint("digest/", batch)) == 0 {
		return
	}
	for _, queue := range o.Announcers {
		t.announce(batch, queue, Job{Kind: Digest})
	}
}

// alert queues one alert for a pause, however often the vendor is tried again.
func (t *tx) alert(o Outcome, vendor string) {
	others := slices.DeleteFunc(slices.Clone(o.Announcers), func(queue string) bool { return queue == vendor })
	var reason string
	if len(others) > 0 && t.one(`UPDATE pauses SET alerted = TRUE WHERE vendor = ? AND NOT alerted
		AND (kind = 'needs_person' OR until_at - since > ?) RETURNING reason`, args{vendor, alertAfter.Milliseconds()}, &reason) {
		for _, queue := range others {
			t.announce(o.Lease.Batch, queue, Job{Kind: Alert, Note: "Leads are waiting, and none is lost: " + reason})
		}
	}
}

// AnnounceStuck queues an early announcement for each demo request that arrived before a time and is not yet enriched.
func (l *Ledger) AnnounceStuck(ctx context.Context, queue string, before time.Time) error {
	type stuck struct {
		Job
		batch        int64
		destinations []string
	}
	// The two halves match the two indexes on jobs.
	const open = `SELECT j.id, j.email, j.submission_id, b.id, b.destinations FROM stages s CROSS JOIN batches b CROSS JOIN jobs j CROSS JOIN submissions u
		WHERE s.queue = 'enrich' AND s.total > s.done AND b.id = s.batch_id AND b.cause = 'request' AND b.state = 'running'
		AND j.batch_id = b.id AND j.queue = 'enrich' AND j.note = '' AND u.id = j.submission_id AND u.created_at < ? AND j.lease IS `
	all, err := list(ctx, l.reader, open+`NULL UNION ALL `+open+`NOT NULL LIMIT 1000`, args{before, before},
		func(s *stuck) args { return args{&s.ID, &s.Email, &s.Submission, &s.batch, jsonIn{&s.destinations}} })
	if err != nil || len(all) == 0 {
		return err
	}
	return l.write(ctx, func(t *tx) error {
		for _, s := range all {
			if s.Kind = Early; t.exec(`UPDATE jobs SET note = 'announced' WHERE id = ? AND submission_id = ? AND queue = 'enrich' AND note = ''`,
				s.ID, s.Submission) > 0 && slices.Contains(s.destinations, queue) {
				t.announce(s.batch, queue, s.Job)
			}
		}
		return nil
	})
}

// Rise is a lead whose tier a batch raised.
type Rise struct {
	Email    string
	From, To lead.Tier
}

// Rises lists the tiers that a batch raised.
func (l *Ledger) Rises(ctx context.Context, batch int64) (rises []Rise, err error) {
	err = l.reader.each(ctx, `SELECT email, changes FROM history WHERE batch_id = ? AND changes LIKE '%"fact":"tier"%' ORDER BY id`, args{batch}, func(scan scanner) error {
		var email string
		var changes []lead.Change
		err := scan(&email, jsonIn{&changes})
		for _, c := range changes {
			if rise := (Rise{email, lead.Tier(c.Old), lead.Tier(c.New)}); c.Fact == "tier" && rise.To.RoseFrom(rise.From) {
				rises = append(rises, rise)
			}
		}
		return err
	})
	return rises, err
}
