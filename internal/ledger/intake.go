package ledger

import (
	"context"
	"time"

	"github.com/leadline/leadline/lead"
)

// Arrival is a row of a file or a form's submission: a lead, or the reason why it is none.
type Arrival struct {
	Line int
	Lead lead.Lead
	// Domain is the company key, by which work is grouped.
	Domain string
	// Once, if set, makes a redelivery of the same submission change nothing.
	Once string
	// Reason is set for a rejected row, and Text is then what was received.
	Reason, Text string
}

// Import adds a file's next rows to a batch in one commit. Rows that an earlier
// attempt stored are passed over, so an import can be taken up again.
func (l *Ledger) Import(ctx context.Context, batch Batch, rows []Arrival) error {
	encoded := make([]string, len(rows)) // outside the write, which others wait for
	for i, row := range rows {
		encoded[i] = encode(row.Lead)
	}
	return l.write(ctx, func(t *tx) error {
		var last, skip int
		t.one(`SELECT last_line FROM batches WHERE id = ?`, args{batch.ID}, &last)
		for skip < len(rows) && rows[skip].Line <= last {
			skip++
		}
		if skip < len(rows) {
			_, rejected := t.admit(batch.ID, batch.CreatedAt, rows[skip:], encoded[skip:])
			t.exec(`UPDATE batches SET last_line = ?, rejected = rejected + ? WHERE id = ?`, rows[len(rows)-1].Line, rejected, batch.ID)
		}
		return nil
	})
}

// admit stores arrivals with their jobs. It returns each one's submission id, or 0 if it was rejected, and the number of those.
func (t *tx) admit(batch int64, due time.Time, arrivals []Arrival, encoded []string) (ids []int64, rejected int) {
	ids = make([]int64, len(arrivals))
	var submissions, jobs, rejects []args
	id := t.nextID("submissions")
	for i, a := range arrivals {
		if a.Reason != "" {
			rejects = append(rejects, args{batch, a.Line, a.Reason, a.Text, orNull(a.Once), t.now})
			continue
		}
		submissions = append(submissions, args{id, batch, a.Lead.Email, encoded[i], orNull(a.Once), t.now})
		jobs = append(jobs, args{batch, Enrich, a.Lead.Email, id, a.Domain, due})
		ids[i], id = id, id+1
	}
	t.insert(`INSERT INTO rejects (batch_id, line, reason, text, once_key, created_at) VALUES ?*`, rejects)
	t.insert(`INSERT INTO submissions (id, batch_id, email, lead, once_key, created_at) VALUES ?*`, submissions)
	t.insert(`INSERT INTO jobs (batch_id, queue, email, submission_id, domain, due) VALUES ?*`, jobs)
	t.count(batch, Stage{Queue: Enrich, Total: len(jobs)})
	return ids, len(rejects)
}

// Reject is a row or submission that gave no lead.
type Reject struct {
	ID     int64     `json:"-"`
	Line   int       `json:"line,omitempty"`
	Reason string    `json:"reason"`
	Text   string    `json:"row"`
	At     time.Time `json:"at"`
}

// Rejects returns a batch's rejects with an id over after, in order.
func (l *Ledger) Rejects(ctx context.Context, batch, after int64, limit int) ([]Reject, error) {
	return list(ctx, l.reader, `SELECT id, line, reason, text, created_at FROM rejects WHERE batch_id = ? AND id > ? ORDER BY id LIMIT ?`,
		args{batch, after, limit}, func(r *Reject) args { return args{&r.ID, &r.Line, &r.Reason, &r.Text, timeIn{&r.At}} })
}
