package sheets

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/lead"
)

const (
	// maxCell is within Google's 50,000 even if it counts an emoji as two characters.
	maxCell = 25_000
	// Rows this close are read as one range, and a call's address holds this many ranges.
	maxGap, maxRanges = 25, 100
)

// tab is a crm.Store. A row's id is its address, because its number does not last.
type tab struct {
	api     *api
	columns columns

	// seen is the latest layout.
	seen      atomic.Pointer[layout]
	keyColumn atomic.Int64
	appended  atomic.Pointer[mark]
}

// mark is a row that we added to the tab with some id.
type mark struct {
	tabID int
	email string
}

// Find implements crm.Store.
func (t *tab) Find(ctx context.Context, keys []string) (map[string]crm.Remote, error) {
	l, err := t.survey(ctx)
	if err != nil {
		return nil, err
	}
	wanted := map[int]string{}
	for _, key := range keys {
		if row, ok := l.row[key]; ok {
			wanted[row] = key
		}
	}
	rows, err := t.rows(ctx, slices.Sorted(maps.Keys(wanted)))
	if err != nil {
		return nil, err
	}
	found := make(map[string]crm.Remote, len(wanted))
	for row, key := range wanted {
		values := make(map[string]string, len(l.column))
		for header, column := range l.column {
			values[header] = at(rows[row], column)
		}
		if email, _ := lead.ParseEmail(values[t.columns.key]); email != key && !strings.HasPrefix(values[t.columns.key], "=") {
			return nil, fault.TryAgain("the tab %q was rearranged while it was being read", t.api.title)
		}
		found[key] = crm.Remote{ID: key, Values: values}
	}
	return found, nil
}

// rows reads rows by their sorted numbers. It asks for formulas, since one that shows nothing is not a blank to fill.
func (t *tab) rows(ctx context.Context, numbers []int) (map[int][]any, error) {
	type span struct{ first, last int }
	var spans []span
	for _, n := range numbers {
		if len(spans) == 0 || n-spans[len(spans)-1].last > maxGap {
			spans = append(spans, span{first: n})
		}
		spans[len(spans)-1].last = n
	}
	rows := map[int][]any{}
	for some := range slices.Chunk(spans, maxRanges) {
		ranges := make([]string, len(some))
		for i, s := range some {
			ranges[i] = fmt.Sprintf("%d:%d", s.first, s.last)
		}
		replies, err := t.api.read(ctx, formulas, ranges...)
		if err != nil {
			return nil, err
		}
		for i, reply := range replies {
			for j, cells := range reply.Values {
				rows[some[i].first+j] = cells
			}
		}
	}
	return rows, nil
}

// Mapping implements crm.Store. It leaves out the address, which is the key.
func (t *tab) Mapping(crm.Remote) crm.Mapping { return t.columns.mapping[1:] }

// Fit implements crm.Store.
func (t *tab) Fit(_ crm.Remote, header, value string) (string, error) {
	if t.columns.numeric[header] {
		return crm.Number(value)
	}
	return lead.Clip(value, maxCell), nil
}

// Write implements crm.Store.
func (t *tab) Write(ctx context.Context, writes []crm.Write) []crm.Result {
	l, err := t.complete(ctx, t.seen.Load())
	if err != nil {
		return slices.Repeat([]crm.Result{{Err: err}}, len(writes))
	}
	var added, changed []crm.Write
	for _, w := range writes {
		if w.ID == "" {
			added = append(added, w)
		} else {
			changed = append(changed, w)
		}
	}
	errAdd, errUpdate := t.add(ctx, l, added), t.update(ctx, changed)
	results := make([]crm.Result, len(writes))
	for i, w := range writes {
		if results[i] = (crm.Result{ID: w.Key, Err: errUpdate}); w.ID == "" {
			results[i].Err = errAdd
		}
	}
	return results
}

func (t *tab) add(ctx context.Context, l *layout, writes []crm.Write) error {
	if len(writes) == 0 {
		return nil
	}
	// Reads go by the tab's name and appends by its id. They mean the same tab while it shows our last row.
	last := t.appended.Load()
	if last == nil || l.row[last.email] == 0 {
		p, exists, err := t.api.properties(ctx)
		if err != nil {
			return err
		}
		if !exists {
			return crm.ErrStale
		}
		last = &mark{tabID: p.ID}
	}
	rows := make([][]any, len(writes))
	for i, w := range writes {
		rows[i] = t.cells(l, w)
		rows[i][l.column[t.columns.key]] = w.Key
	}
	t.appended.Store(&mark{last.tabID, writes[0].Key})
	return t.api.append(ctx, last.tabID, rows)
}

// update looks for the rows again with its turn to write in hand, which leaves a sort the least time to move them.
func (t *tab) update(ctx context.Context, writes []crm.Write) error {
	if len(writes) == 0 {
		return nil
	}
	ctx, err := t.api.writes.Gate.Turn(ctx)
	if err != nil {
		return err
	}
	l, err := t.survey(ctx)
	if err != nil {
		return err
	}
	data := make([]valueRange, len(writes))
	for i, w := range writes {
		row, ok := l.row[w.Key]
		if !ok || len(l.missing) > 0 {
			return crm.ErrStale
		}
		data[i] = valueRange{t.api.in(fmt.Sprintf("A%d:%s%d", row, letters(l.width-1), row)), [][]any{t.cells(l, w)}}
	}
	return t.api.set(ctx, data...)
}

// cells lays a write out as a row, with nil in every cell that it does not set.
func (t *tab) cells(l *layout, w crm.Write) []any {
	cells := make([]any, l.width)
	for header, value := range w.Values {
		if column, ok := l.column[header]; ok {
			cells[column] = t.columns.cell(header, value)
		}
	}
	return cells
}
