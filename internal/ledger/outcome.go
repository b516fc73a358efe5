package ledger

import (
	"context"
	"database/sql"

	"github.com/leadline/leadline/lead"
)

// Outcome returns the record that a submission led to. Until there is one it
// holds the lead as given, and is waiting, or failed with the reason in its notes.
func (l *Ledger) Outcome(ctx context.Context, r Receipt) (record lead.Record, err error) {
	var reason sql.NullString
	err = l.reader.one(ctx, `SELECT s.lead, l.record,
			(SELECT MIN(error) FROM jobs WHERE error IS NOT NULL AND batch_id = s.batch_id AND failed = TRUE AND queue = 'enrich' AND submission_id = s.id)
		FROM submissions s LEFT JOIN leads l ON l.email = s.email AND l.version >= s.id WHERE s.id = ?`,
		args{r.Submission}, jsonIn{&record.Lead}, jsonIn{&record}, &reason)
	switch {
	case record.Status != "":
	case reason.Valid:
		record.Status, record.Notes = lead.Failed, []string{reason.String}
	default:
		record.Status = lead.Waiting
	}
	return record, err
}
