package ledger

import (
	"context"
	"errors"
	"time"

	"github.com/leadline/leadline/lead"
)

// Activity is what lists and forms have handed in since some time. It comes from the batches' running counts.
type Activity struct {
	// Daily counts leads by UTC date, in the form 2006-01-02.
	Daily map[string]int
	Tiers map[lead.Tier]int
}

// Activity sums up the batches that began since a time.
func (l *Ledger) Activity(ctx context.Context, since time.Time) (Activity, error) {
	const submitted = `b.created_at >= ? AND b.cause IN ('list', 'request')`
	a := Activity{Daily: map[string]int{}, Tiers: map[lead.Tier]int{}}
	errDaily := l.reader.each(ctx, `SELECT MIN(b.created_at), SUM(b.row_count - b.duplicates - b.rejected) FROM batches b
		WHERE `+submitted+` GROUP BY b.created_at / 86400000`, args{since}, func(scan scanner) error {
		var at time.Time
		var n int
		err := scan(timeIn{&at}, &n)
		a.Daily[day(at)] = n
		return err
	})
	errTiers := l.reader.each(ctx, `SELECT t.tier, SUM(t.n) FROM batches b JOIN tiers t ON t.batch_id = b.id
		WHERE `+submitted+` GROUP BY t.tier`, args{since}, func(scan scanner) error {
		var tier lead.Tier
		var n int
		err := scan(&tier, &n)
		a.Tiers[tier] = n
		return err
	})
	return a, errors.Join(errDaily, errTiers)
}

// HeldBatches returns the newest batches that have work left and are not running.
func (l *Ledger) HeldBatches(ctx context.Context, limit int) ([]Batch, error) {
	return list(ctx, l.reader, `SELECT `+batchColumns+` FROM batches b WHERE state IN ('paused', 'importing')
		AND id IN (SELECT batch_id FROM stages WHERE total > done + failed) ORDER BY id DESC LIMIT ?`, args{limit}, (*Batch).fields)
}

// FormDay is the latest day on which a form was used.
type FormDay struct {
	// Batch is 0 if it never was.
	Batch int64
	// Last is the time of the latest submission, read or not.
	Last     time.Time
	Rejected int
}

// LatestFormDay returns the latest day of the form with this name.
func (l *Ledger) LatestFormDay(ctx context.Context, form string) (FormDay, error) {
	var d FormDay
	var rejectedAt time.Time
	err := l.reader.one(ctx, `SELECT b.id, b.rejected,
			(SELECT created_at FROM submissions s WHERE s.batch_id = b.id ORDER BY s.batch_id DESC, s.id DESC LIMIT 1),
			(SELECT created_at FROM rejects r WHERE r.batch_id = b.id ORDER BY r.batch_id DESC, r.id DESC LIMIT 1)
		FROM batches b WHERE b.cause = 'request' AND b.source = ? ORDER BY b.id DESC LIMIT 1`,
		args{form}, &d.Batch, &d.Rejected, timeIn{&d.Last}, timeIn{&rejectedAt})
	if errors.Is(err, ErrNotFound) {
		return d, nil
	}
	if rejectedAt.After(d.Last) {
		d.Last = rejectedAt
	}
	return d, err
}
