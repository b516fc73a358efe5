package ledger

import (
	"context"
	"time"

	"github.com/leadline/leadline/fault"
)

const (
	// wakeAtOnce bounds the jobs woken in one round, so that probing a vendor that is still paused stays cheap.
	wakeAtOnce = 5000
	// A pause that has not come back this long after its end is over.
	pauseMemory = 2 * time.Minute
)

// Pause is a vendor that takes no calls for now.
type Pause struct {
	Vendor string     `json:"vendor"`
	Kind   fault.Kind `json:"kind"`
	Reason string     `json:"reason"`
	Since  time.Time  `json:"since"`
	// Until is when it is tried next.
	Until time.Time `json:"until"`
	Leads int       `json:"leads"`
}

// pause records a vendor's pause and returns when it is tried next.
func (t *tx) pause(f *fault.Error) time.Time {
	until := f.Until
	if f.Kind == fault.KindNeedsPerson {
		until = t.now.Add(probeEvery)
	}
	t.exec(`INSERT INTO pauses (vendor, kind, reason, since, until_at) VALUES (?, ?, ?, ?, ?)
		ON CONFLICT (vendor) DO UPDATE SET kind = excluded.kind, reason = excluded.reason, until_at = excluded.until_at`,
		f.Vendor, string(f.Kind), f.Error(), t.now, until)
	return until
}

// Pauses lists the vendors that leads are waiting for, in one batch or, with 0, in any.
func (l *Ledger) Pauses(ctx context.Context, batch int64) ([]Pause, error) {
	return list(ctx, l.reader, `SELECT * FROM (SELECT vendor, kind, reason, since, until_at,
			(SELECT COUNT(*) FROM jobs j WHERE j.parked_on = p.vendor AND CAST(? AS BIGINT) IN (0, j.batch_id)) AS n FROM pauses p) AS paused
		WHERE n > 0 ORDER BY vendor`,
		args{batch}, func(p *Pause) args {
			return args{&p.Vendor, &p.Kind, &p.Reason, timeIn{&p.Since}, timeIn{&p.Until}, &p.Leads}
		})
}

// EndPauses has paused vendors tried again at once.
func (l *Ledger) EndPauses(ctx context.Context) error {
	return l.write(ctx, func(t *tx) error {
		t.exec(`UPDATE pauses SET until_at = ? WHERE until_at > ?`, t.now, t.now)
		t.wake()
		return nil
	})
}

// wake makes due the jobs whose vendor's pause has ended.
func (t *tx) wake() {
	for _, vendor := range listIn(t, `SELECT vendor FROM pauses WHERE until_at <= ?`, args{t.now}, itself[string]) {
		woken := t.exec(`UPDATE jobs SET due = ?, parked_on = NULL, error = NULL
			WHERE id IN (SELECT id FROM jobs WHERE parked_on = ? ORDER BY batch_id, domain LIMIT ?)`, t.now, vendor, wakeAtOnce)
		if woken == 0 {
			t.exec(`DELETE FROM pauses WHERE vendor = ? AND until_at < ?`, vendor, t.now.Add(-pauseMemory))
		}
	}
}
