package ledger

import (
	"context"

	"github.com/leadline/leadline/crm"
)

const entryColumns = `id, batch_id, store, key, remote_id, created, confirmed, at, changes`

func entryFields(e *crm.Entry) args {
	return args{&e.ID, &e.Batch, &e.Store, &e.Key, &e.RemoteID, &e.Created, &e.Confirmed, timeIn{&e.At}, jsonIn{&e.Changes}}
}

// Entries implements crm.Journal.
func (l *Ledger) Entries(ctx context.Context, store string, keys []string) (map[string][]crm.Entry, error) {
	all, err := list(ctx, l.reader, `SELECT `+entryColumns+` FROM journal WHERE key IN (?*) AND store = ? ORDER BY id`, args{keys, store}, entryFields)
	byKey := make(map[string][]crm.Entry, len(all))
	for _, e := range all {
		byKey[e.Key] = append(byKey[e.Key], e)
	}
	return byKey, err
}

// Save implements crm.Journal.
func (l *Ledger) Save(ctx context.Context, entries []*crm.Entry) error {
	if len(entries) == 0 {
		return nil
	}
	rows := make([]args, len(entries))
	for i, e := range entries {
		rows[i] = args{e.ID, e.Batch, e.Store, e.Key, e.RemoteID, e.Created, e.Confirmed, e.At, encode(e.Changes)}
	}
	err := l.write(ctx, func(t *tx) error {
		next := t.nextID("journal")
		for i, e := range entries {
			if e.ID == 0 {
				rows[i][0], next = next, next+1
			}
		}
		t.insert(`INSERT INTO journal (`+entryColumns+`) VALUES ?* ON CONFLICT (id) DO UPDATE
			SET remote_id = excluded.remote_id, created = excluded.created, confirmed = excluded.confirmed, changes = excluded.changes`, rows)
		return nil
	})
	for i := 0; err == nil && i < len(entries); i++ {
		entries[i].ID = rows[i][0].(int64)
	}
	return err
}
