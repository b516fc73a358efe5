package ledger

import (
	"context"
	"sync"
)

// Receipt says where a submission was stored.
type Receipt struct {
	Batch int64
	// Submission is 0 for a rejected one.
	Submission int64
	// Repeat is set when it had been stored before.
	Repeat bool
}

// lobby collects the submissions that arrive while the writer is busy, which then share their statements.
type lobby struct {
	mu   sync.Mutex
	open map[string]*party
}

// party is the submissions to one batch that are stored together.
type party struct {
	arrivals []Arrival
	encoded  []string

	stored   chan struct{}
	receipts []Receipt
	err      error
}

func (y *lobby) join(digest string, a Arrival) (p *party, place int) {
	encoded := encode(a.Lead)
	y.mu.Lock()
	defer y.mu.Unlock()
	if p = y.open[digest]; p == nil || len(p.arrivals) == maxGroup {
		if p = (&party{stored: make(chan struct{})}); y.open == nil {
			y.open = map[string]*party{}
		}
		y.open[digest] = p
	}
	p.arrivals, p.encoded = append(p.arrivals, a), append(p.encoded, encoded)
	return p, len(p.arrivals) - 1
}

func (y *lobby) close(digest string, p *party) {
	y.mu.Lock()
	defer y.mu.Unlock()
	if y.open[digest] == p {
		delete(y.open, digest)
	}
}

// Submit stores one demo request in the batch with b's digest, which it creates on first use.
func (l *Ledger) Submit(ctx context.Context, b Batch, a Arrival) (Receipt, error) {
	p, place := l.lobby.join(b.Digest, a)
	if place == 0 { // the first writes for all, so its sender's hanging up must not stop it
		p.err = l.write(context.WithoutCancel(ctx), func(t *tx) error {
			l.lobby.close(b.Digest, p)
			p.receipts = t.submit(b, p)
			return nil
		})
		l.lobby.close(b.Digest, p)
		close(p.stored)
	}
	if <-p.stored; p.err != nil {
		return Receipt{}, p.err
	}
	return p.receipts[place], nil
}

func (t *tx) submit(b Batch, p *party) []Receipt {
	known := t.submitted(p.arrivals)
	receipts := make([]Receipt, len(p.arrivals))
	var fresh []Arrival
	var encoded []string
	var places, repeats []int
	for i, a := range p.arrivals {
		if _, repeat := known[a.Once]; !repeat || a.Once == "" {
			fresh, encoded, places = append(fresh, a), append(encoded, p.encoded[i]), append(places, i)
			known[a.Once] = &receipts[i]
		} else {
			repeats = append(repeats, i)
		}
	}
	if len(fresh) > 0 {
		if !t.one(`SELECT id FROM batches WHERE digest = ? AND state = 'running'`, args{b.Digest}, &b.ID) {
			b.State = Running
			b = t.addBatch(b)
		}
		ids, rejected := t.admit(b.ID, t.now, fresh, encoded)
		t.exec(`UPDATE batches SET row_count = row_count + ?, rejected = rejected + ? WHERE id = ?`, len(fresh), rejected, b.ID)
		for n, i := range places {
			receipts[i] = Receipt{Batch: b.ID, Submission: ids[n]}
		}
	}
	for _, i := range repeats {
		receipts[i] = *known[p.arrivals[i].Once]
		receipts[i].Repeat = true
	}
	return receipts
}

// submitted returns the receipts of those arrivals that were stored before, by their Once.
func (t *tx) submitted(arrivals []Arrival) map[string]*Receipt {
	keys := make([]string, len(arrivals))
	for i, a := range arrivals {
		keys[i] = a.Once
	}
	known := map[string]*Receipt{}
	t.each(`SELECT once_key, batch_id, id FROM submissions WHERE once_key IS NOT NULL AND once_key IN (?*)
		UNION ALL SELECT once_key, batch_id, 0 FROM rejects WHERE once_key IS NOT NULL AND once_key IN (?*)`, args{keys, keys}, func(scan scanner) error {
		var key string
		r := new(Receipt)
		err := scan(&key, &r.Batch, &r.Submission)
		known[key] = r
		return err
	})
	return known
}
