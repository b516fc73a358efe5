package ledger

import (
	"context"
	"errors"
	"time"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/lead"
)

// Story is everything that the ledger has on one person.
type Story struct {
	lead.Record
	Touches []Touch    `json:"touches"`
	History []Revision `json:"history,omitempty"`
	// Writes also holds those to the person's company.
	Writes  []crm.Entry `json:"writes,omitempty"`
	Pending []Pending   `json:"pending,omitempty"`
}

// Touch is one submission.
type Touch struct {
	Batch int64     `json:"batch"`
	At    time.Time `json:"at"`
	Lead  lead.Lead `json:"lead"`
}

// Revision is what one batch changed in a record.
type Revision struct {
	Batch   int64         `json:"batch"`
	At      time.Time     `json:"at"`
	Changes []lead.Change `json:"changes"`
}

// Pending is work on a person that is waiting or has failed.
type Pending struct {
	Batch  int64  `json:"batch"`
	Queue  string `json:"queue"`
	Failed bool   `json:"failed"`
	Error  string `json:"error,omitempty"`
}

// Story returns a person's story, or ErrNotFound.
func (l *Ledger) Story(ctx context.Context, email string) (Story, error) {
	var s Story
	var err error
	s.Touches, err = list(ctx, l.reader, `SELECT batch_id, created_at, lead FROM submissions WHERE email = ? ORDER BY id`,
		args{email}, func(t *Touch) args { return args{&t.Batch, timeIn{&t.At}, jsonIn{&t.Lead}} })
	if err != nil {
		return s, err
	}
	if len(s.Touches) == 0 {
		return s, ErrNotFound
	}
	if s.Pending, err = list(ctx, l.reader, `SELECT j.batch_id, j.queue, j.failed, COALESCE(j.error, p.reason, '') FROM jobs j
		JOIN batches b ON b.id = j.batch_id LEFT JOIN pauses p ON p.vendor = j.parked_on WHERE j.email = ? AND b.state <> 'cancelled' ORDER BY j.id`,
		args{email}, func(p *Pending) args { return args{&p.Batch, &p.Queue, &p.Failed, &p.Error} }); err != nil {
		return s, err
	}
	err = l.reader.one(ctx, `SELECT record FROM leads WHERE email = ?`, args{email}, jsonIn{&s.Record})
	if errors.Is(err, ErrNotFound) {
		s.Record = lead.Record{Lead: s.Touches[len(s.Touches)-1].Lead, Status: lead.Waiting}
		if len(s.Pending) > 0 && s.Pending[len(s.Pending)-1].Failed {
			s.Status = lead.Failed
		}
	} else if err != nil {
		return s, err
	}
	if s.History, err = list(ctx, l.reader, `SELECT batch_id, at, changes FROM history WHERE email = ? ORDER BY id`,
		args{email}, func(r *Revision) args { return args{&r.Batch, timeIn{&r.At}, jsonIn{&r.Changes}} }); err != nil {
		return s, err
	}
	s.Writes, err = list(ctx, l.reader, `SELECT `+entryColumns+` FROM journal WHERE key IN (?, ?) ORDER BY id`, args{email, s.Domain}, entryFields)
	return s, err
}
