package ledger

import (
	"context"
	"errors"
	"time"
)

// Visited returns the keys that a batch's journal entries name, by store, in the order of first visit.
func (l *Ledger) Visited(ctx context.Context, batch int64) (map[string][]string, error) {
	keys := map[string][]string{}
	err := l.reader.each(ctx, `SELECT store, key FROM journal WHERE batch_id = ? GROUP BY store, key ORDER BY MIN(id)`, args{batch}, func(scan scanner) error {
		var store, key string
		err := scan(&store, &key)
		keys[store] = append(keys[store], key)
		return err
	})
	return keys, err
}

// Idle returns ErrInFlight while a worker has deliveries of a batch in hand.
func (l *Ledger) Idle(ctx context.Context, batch int64) error {
	err := l.reader.one(ctx, `SELECT 1 FROM jobs j JOIN leases ON token = j.lease
		WHERE j.lease IS NOT NULL AND j.batch_id = ? AND j.queue <> 'enrich' AND expires >= ?`, args{batch, time.Now()}, new(int))
	switch {
	case err == nil:
		return ErrInFlight
	case errors.Is(err, ErrNotFound):
		return nil
	}
	return err
}
