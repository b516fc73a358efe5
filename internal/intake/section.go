package intake

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/leadline/leadline/internal/grid"
	"github.com/leadline/leadline/lead"
)

// entry is a row and the layout of the header above it.
type entry struct {
	grid.Row
	layout *Layout
}

func (e entry) lead() (lead.Lead, error) {
	if e.Err != nil {
		return lead.Lead{}, e.Err
	}
	return e.layout.Lead(e.Cells)
}

// body yields the rows under the table's header, and under any later header, such as a second day's.
// It passes over the sections of staff and activity, and those without addresses, and notes each.
func (t table) body(note func(string)) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		layout := t.layout // nil in a section that is passed over
		emit := func(row *grid.Row) bool { return row == nil || layout == nil || yield(entry{*row, layout}) }
		var title *grid.Row // held back until the next row shows whether it opens a section
		for row := range t.rows {
			if row.Line <= t.header.Line {
				continue
			}
			if next, opens := t.opens(row, title); opens {
				if layout = next; layout == nil {
					note(fmt.Sprintf("The section %q on line %d was not read.", lead.Clip(title.Cells[0], 60), title.Line))
				}
				title = nil
				continue
			}
			if !emit(title) {
				return
			}
			if title = nil; isTitle(row) {
				title = &row
			} else if !emit(&row) {
				return
			}
		}
		emit(title)
	}
}

// opens reports whether a row is a header, and returns its layout, or nil if its section holds no leads.
func (t table) opens(row grid.Row, title *grid.Row) (*Layout, bool) {
	if hasAt(row) || row.Err != nil {
		return nil, false
	}
	var layout *Layout
	switch {
	case t.repeatsHeader(row):
		layout = t.layout
	case slices.ContainsFunc(row.Cells, mentionsMail) && isHeader(row):
		layout, _ = NewLayout(row.Cells, nil) // which cannot fail without overrides
	case title == nil || len(row.Cells) < 2 || recognised(row) == 0:
		return nil, false
	}
	if title != nil && staffTitle(*title) {
		layout = nil
	}
	return layout, true
}

// mentionsMail spares most rows without an address the slower search for a header.
func mentionsMail(cell string) bool {
	cell = strings.ToLower(cell)
	return strings.Contains(cell, "mail") || strings.Contains(cell, "corre") || strings.Contains(cell, "courriel")
}

func (t table) repeatsHeader(row grid.Row) bool {
	for i := range max(len(row.Cells), len(t.header.Cells)) {
		if !strings.EqualFold(row.Cell(i), t.header.Cell(i)) {
			return false
		}
	}
	return true
}
