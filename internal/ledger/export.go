package ledger

import (
	"context"
	"iter"
	"slices"

	"github.com/leadline/leadline/lead"
)

const pageSize = 1000

type numbered struct {
	id     int64
	record lead.Record
}

// pages yields records a page at a time, so that a slow reader holds no connection.
func pages(page func(after int64) ([]numbered, error)) iter.Seq2[*lead.Record, error] {
	return func(yield func(*lead.Record, error) bool) {
		for after := int64(0); ; {
			rows, err := page(after)
			if err != nil {
				yield(nil, err)
				return
			}
			for i := range rows {
				if after = rows[i].id; !yield(&rows[i].record, nil) {
					return
				}
			}
			if len(rows) < pageSize {
				return
			}
		}
	}
}

// AllRecords yields every lead's record, oldest first.
func (l *Ledger) AllRecords(ctx context.Context) iter.Seq2[*lead.Record, error] {
	return pages(func(after int64) ([]numbered, error) {
		return list(ctx, l.reader, `SELECT id, record FROM leads WHERE id > ? ORDER BY id LIMIT ?`,
			args{after, pageSize}, func(n *numbered) args { return args{&n.id, jsonIn{&n.record}} })
	})
}

// BatchRecords yields a record per submission of a batch, in order, with the lead as it
// was given there. One that has not come through the pipeline is waiting or failed.
func (l *Ledger) BatchRecords(ctx context.Context, batch int64) iter.Seq2[*lead.Record, error] {
	return pages(func(after int64) ([]numbered, error) {
		rows := make([]numbered, 0, pageSize)
		var open []int64
		err := l.reader.each(ctx, `SELECT s.id, s.lead, l.record FROM submissions s LEFT JOIN leads l ON l.email = s.email AND l.version >= s.id
			WHERE s.batch_id = ? AND s.id > ? ORDER BY s.id LIMIT ?`, args{batch, after, pageSize}, func(scan scanner) error {
			rows = append(rows, numbered{})
			n := &rows[len(rows)-1]
			var given lead.Lead
			err := scan(&n.id, jsonIn{&given}, jsonIn{&n.record})
			if n.record.Lead = given; n.record.Status == "" {
				n.record.Status, open = lead.Waiting, append(open, n.id)
			}
			return err
		})
		if err != nil || len(open) == 0 {
			return rows, err
		}
		return rows, l.reader.each(ctx, `SELECT submission_id, error FROM jobs WHERE error IS NOT NULL AND batch_id = ? AND failed = TRUE AND queue = 'enrich'
			AND submission_id IN (?*)`, args{batch, open}, func(scan scanner) error {
			var id int64
			var reason string
			err := scan(&id, &reason)
			if i := slices.IndexFunc(rows, func(n numbered) bool { return n.id == id }); i >= 0 {
				rows[i].record.Status, rows[i].record.Notes = lead.Failed, []string{reason}
			}
			return err
		})
	})
}

// Best returns a batch's highest scored leads.
func (l *Ledger) Best(ctx context.Context, batch int64, n int) ([]lead.Record, error) {
	return list(ctx, l.reader, `SELECT record FROM leads JOIN (
			SELECT l.id AS lead_id, MIN(s.id) AS place FROM submissions s JOIN leads l ON l.email = s.email
			WHERE s.batch_id = ? AND l.score IS NOT NULL GROUP BY l.id, l.score ORDER BY l.score DESC, place LIMIT ?
		) AS best ON id = lead_id ORDER BY score DESC, place`, args{batch, n}, func(r *lead.Record) args { return args{jsonIn{r}} })
}
