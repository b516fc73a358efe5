package ledger

import (
	"context"
	"errors"
	"time"
)

// revisitRows is the leads looked at in one commit.
const revisitRows = 2000

// Selection picks stored leads for a refresh or a rescore. The zero value picks all.
type Selection struct {
	// Email picks one lead.
	Email string
	// Before picks those with a company whose facts are older. ThinBefore adds those of which little is known.
	Before, ThinBefore time.Time
}

func (s Selection) where() (string, args) {
	switch {
	case s.Email != "":
		return `email = ?`, args{s.Email}
	case !s.Before.IsZero():
		return `domain <> '' AND (checked_at <= ? OR thin AND checked_at <= ?)`, args{s.Before, s.ThinBefore}
	}
	return `TRUE`, nil
}

// Revisit starts a batch of the selected leads, or takes up the unfinished one with b's digest.
// Several callers at once make one batch. It returns ErrNotFound when no lead is selected.
func (l *Ledger) Revisit(ctx context.Context, b Batch, s Selection) (Batch, error) {
	where, values := s.where()
	var first, last int
	err := l.reader.one(ctx, `SELECT COALESCE(MIN(id), 0), COALESCE(MAX(id), 0) FROM leads WHERE `+where, values, &first, &last)
	if err == nil && last == 0 {
		err = l.reader.one(ctx, `SELECT 1 FROM batches b WHERE digest = ? AND `+unfinished, args{b.Digest}, new(int))
	}
	if err == nil {
		b, _, err = l.OpenBatch(ctx, b)
	}
	for err == nil && b.State == Importing {
		err = l.write(ctx, func(t *tx) error {
			t.one(`SELECT state, last_line FROM batches WHERE id = ?`, args{b.ID}, &b.State, &b.LastLine)
			if b.State != Importing {
				return nil
			}
			from := max(b.LastLine, first-1)
			// The age in front of the domain has the oldest done first, and still keeps colleagues together.
			added := t.exec(`INSERT INTO jobs (batch_id, queue, email, domain, due)
				SELECT CAST(? AS BIGINT), 'enrich', email, CAST(checked_at AS TEXT) || domain, CAST(? AS BIGINT) FROM leads WHERE id > ? AND id <= ? AND `+where,
				append(args{b.ID, b.CreatedAt, from, from + revisitRows}, values...)...)
			if from+revisitRows >= last {
				b.State = Running
			}
			t.exec(`UPDATE batches SET last_line = ?, row_count = row_count + ?, state = ? WHERE id = ?`, from+revisitRows, added, string(b.State), b.ID)
			t.count(b.ID, Stage{Queue: Enrich, Total: added})
			return nil
		})
	}
	return b, err
}

// Seal starts a batch whose size was not known until its import ended.
func (l *Ledger) Seal(ctx context.Context, batch int64) error {
	return l.write(ctx, func(t *tx) error {
		t.exec(`UPDATE batches SET state = 'running', row_count = rejected + (SELECT COUNT(*) FROM submissions WHERE batch_id = batches.id)
			WHERE id = ? AND state = 'importing'`, batch)
		return nil
	})
}

// LastTick returns when the schedule last ran, or the zero time.
func (l *Ledger) LastTick(ctx context.Context) (at time.Time, err error) {
	err = l.reader.one(ctx, `SELECT CAST(value AS BIGINT) FROM meta WHERE key = 'tick'`, nil, timeIn{&at})
	if errors.Is(err, ErrNotFound) {
		err = nil
	}
	return at, err
}

// SetLastTick records that the schedule ran.
func (l *Ledger) SetLastTick(ctx context.Context, at time.Time) error {
	return l.write(ctx, func(t *tx) error {
		t.exec(`INSERT INTO meta (key, value) VALUES ('tick', ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value`, encode(millis(at)))
		return nil
	})
}
