package ledger

import (
	"context"
	"errors"
	"time"

	"github.com/gofrs/flock"
)

// Worker is a process that runs a dispatcher and handlers.
type Worker struct {
	ID string
	// Pipeline identifies its pipeline file.
	Pipeline string
}

// Join reports whether w may run workers, and if so registers it. On SQLite only one
// process may, and since its queue died with the last one, it takes back all that was out.
func (l *Ledger) Join(ctx context.Context, w Worker) (bool, error) {
	if l.host != nil {
		if locked, err := l.host.TryLock(); !locked {
			return false, err
		}
	}
	return true, l.write(ctx, func(t *tx) error {
		if l.host != nil {
			t.release(`TRUE`)
			t.exec(`DELETE FROM workers`)
			t.exec(`UPDATE cache SET claimed_until = 0 WHERE claimed_until > 0`)
			t.exec(`UPDATE holds SET until_at = 0`)
		}
		t.beat(w)
		return nil
	})
}

// Leave gives back what w still has out.
func (l *Ledger) Leave(ctx context.Context, w Worker) error {
	err := l.write(ctx, func(t *tx) error {
		if l.host != nil { // elsewhere, another process may be running the tasks that w queued
			t.release(`owner = ?`, w.ID)
		}
		t.exec(`DELETE FROM workers WHERE id = ?`, w.ID)
		return nil
	})
	if err == nil && l.host != nil {
		err = l.host.Unlock()
	}
	return err
}

// Tend is a worker's regular chore: it says that w is alive, frees the jobs of
// leases that ran out, and wakes those whose vendor's pause is over.
func (l *Ledger) Tend(ctx context.Context, w Worker) error {
	return l.write(ctx, func(t *tx) error {
		t.beat(w)
		t.release(`expires < ?`, t.now)
		t.wake()
		return nil
	})
}

func (t *tx) beat(w Worker) {
	changed := t.exec(`INSERT INTO workers (id, pipeline, seen_at) VALUES (?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at WHERE workers.seen_at < ?`, w.ID, w.Pipeline, t.now, t.now.Add(-LeaseTime/3))
	if changed > 0 {
		t.exec(`DELETE FROM workers WHERE seen_at < ?`, t.now.Add(-LeaseTime))
	}
}

// Workers lists the processes that are running workers now.
func (l *Ledger) Workers(ctx context.Context) ([]Worker, error) {
	if l.host != nil && !l.host.Locked() {
		// A lock that can be had means that the row, if any, is a dead process's.
		probe := flock.New(l.host.Path())
		if free, err := probe.TryRLock(); free || err != nil {
			return nil, errors.Join(err, probe.Close())
		}
	}
	return list(ctx, l.reader, `SELECT id, pipeline FROM workers WHERE seen_at >= ?`,
		args{time.Now().Add(-LeaseTime)}, func(w *Worker) args { return args{&w.ID, &w.Pipeline} })
}
