package sheets

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/lead"
)

// topRows are read to see which columns are in use, with or without a header.
const topRows = "1:20"

// layout is where things were at one moment. People sort rows and move columns, so it is read anew for each delivery.
type layout struct {
	// column is counted from 0, by our header.
	column map[string]int
	// missing lists our headers that the tab lacks.
	missing []string
	// width is the number of columns in use.
	width int
	// row is counted from 1, by address. Where an address is repeated, it is the first.
	row map[string]int
}

// survey reads the layout. That takes one call while the addresses stay in the same column.
// A failure forgets that column, which may be off the grid by now.
func (t *tab) survey(ctx context.Context) (*layout, error) {
	key := t.columns.key
	for guess := int(t.keyColumn.Swap(0)); ; {
		ranges, err := t.api.read(ctx, results, topRows, letters(guess)+":"+letters(guess))
		if errors.Is(err, errNoTab) {
			ranges = make([]valueRange, 2)
		} else if err != nil {
			return nil, err
		}
		top, addresses := ranges[0].Values, ranges[1].Values
		l := t.match(top)
		actual, found := l.column[key]
		switch {
		case !found && len(top) > 1:
			return nil, fault.NeedsPerson(t.api.reads.Gate.Vendor, "the tab %q has rows, but no header %q in row 1 to tell whose they are; "+
				"add that header, or map the one that it has to %s under \"fields\"", t.api.title, key, keyFact)
		case found && actual != guess:
			guess = actual
			continue
		}
		for i, cells := range slices.Backward(addresses) {
			if email, err := lead.ParseEmail(at(cells, 0)); err == nil && found {
				l.row[email] = i + 1
			}
		}
		t.seen.Store(l)
		t.keyColumn.Store(int64(actual))
		return l, nil
	}
}

// match finds our columns in the top rows.
func (t *tab) match(top [][]any) *layout {
	l := &layout{column: map[string]int{}, row: map[string]int{}}
	var headers []string
	for i, cells := range top {
		l.width = max(l.width, len(cells))
		for j := 0; i == 0 && j < len(cells); j++ {
			headers = append(headers, gist(at(cells, j)))
		}
	}
	for _, f := range t.columns.mapping {
		if i := slices.Index(headers, gist(f.Name)); i >= 0 {
			l.column[f.Name] = i
		} else {
			l.missing = append(l.missing, f.Name)
		}
	}
	return l
}

// complete adds what a layout lacks: the tab, room on the right, and our headers.
func (t *tab) complete(ctx context.Context, l *layout) (*layout, error) {
	if len(l.missing) == 0 {
		return l, nil
	}
	width := l.width + len(l.missing)
	p, exists, err := t.api.properties(ctx)
	switch {
	case err != nil:
	case !exists:
		err = t.api.change(ctx, change{AddSheet: &sheet{properties{Title: t.api.title, Grid: grid{Rows: 1000, Columns: width}}}})
	case p.Grid.Columns < width:
		err = t.api.change(ctx, change{AppendDimension: &appendDimension{ID: p.ID, Dimension: "COLUMNS", Length: width - p.Grid.Columns}})
	}
	if err != nil {
		return nil, err
	}
	whole := &layout{column: maps.Clone(l.column), width: width, row: l.row}
	headers := make([]any, len(l.missing))
	for i, header := range l.missing {
		whole.column[header], headers[i] = l.width+i, header
	}
	cells := fmt.Sprintf("%s1:%s1", letters(l.width), letters(width-1))
	return whole, t.api.set(ctx, valueRange{t.api.in(cells), [][]any{headers}})
}

// at returns a cell's text. Rows end at their last value.
func at(cells []any, column int) string {
	if column >= len(cells) {
		return ""
	}
	return lead.Text(cells[column])
}
