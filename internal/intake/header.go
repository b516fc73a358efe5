package intake

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/leadline/leadline/internal/grid"
	"github.com/leadline/leadline/lead"
)

// searchRows is how far down a header is looked for.
const searchRows = 200

// otherPeople marks the titles of sections that list staff, or repeat the attendees.
var otherPeople = words("host hosts panelist panelists speaker speakers organizer organizers organiser organisers staff activities activity " +
	"anfitrion panelista panelistas actividades diskussionsteilnehmer moderator aktivitaten besprechungsaktivitaten hote animateur " +
	"paneliste panelistes activites anfitriao palestrante palestrantes atividades")

// table is the attendee table of one view.
type table struct {
	rows   iter.Seq[grid.Row]
	header grid.Row // its Line is 0 when the file has none
	layout *Layout
	sample []grid.Row
}

// AmbiguityError asks the user to say which column holds the email address.
type AmbiguityError struct {
	Problem string
	// Choices are the headers of the likely columns.
	Choices []string
}

func (e *AmbiguityError) Error() string {
	options := make([]string, len(e.Choices))
	for i, header := range e.Choices {
		options[i] = fmt.Sprintf("--column email=%q", header)
	}
	return e.Problem + "; choose with " + strings.Join(options, " or ")
}

var errNoEmailColumn = errors.New("no column holds email addresses; export the list again with an email column")

// findTable picks the view in which the most fields are recognised. For a workbook
// that is the first such sheet, and the others that hold leads are returned by index.
func findTable(file *grid.File, overrides Overrides) (best table, others []int, err error) {
	err = errNoEmailColumn
	problemWidth := 0
	for i, view := range file.Views {
		t, problem := search(view, overrides)
		switch {
		case problem != nil:
			if width := len(t.header.Cells); width > problemWidth {
				err, problemWidth = problem, width
			}
		case best.layout == nil, file.Sheets == nil && t.better(best):
			best = t
		case file.Sheets != nil:
			others = append(others, i)
		}
	}
	// A narrower table than one with a problem is the same text under the wrong delimiter.
	if best.layout == nil || file.Sheets == nil && len(best.layout.Columns) < problemWidth {
		return best, nil, err
	}
	return best, others, nil
}

func (t table) better(other table) bool {
	if a, b := len(t.layout.byField), len(other.layout.byField); a != b {
		return a > b
	}
	return len(t.layout.Columns) > len(other.layout.Columns)
}

// search finds the header: the last row that names an email column before the first
// address, outside the sections of hosts and the like. With an error it returns the likeliest header.
func search(view iter.Seq[grid.Row], overrides Overrides) (table, error) {
	var head []grid.Row
	seen := 0
	for row := range view {
		if errors.Is(row.Err, grid.ErrDamaged) || errors.Is(row.Err, grid.ErrLargeRow) && head == nil {
			return table{header: grid.Row{Cells: []string{""}}}, fmt.Errorf("line %d: %w", row.Line, row.Err)
		}
		if row.Err == nil {
			head = append(head, row)
		}
		if seen++; seen == searchRows {
			break
		}
	}
	best, problem := table{}, errNoEmailColumn
	for i, row := range head {
		if i > 0 && staffTitle(head[i-1]) && (i > 1 || slices.ContainsFunc(head[i+1:], isHeader)) || slices.ContainsFunc(row.Cells, isEmail) {
			continue
		}
		layout, err := NewLayout(row.Cells, overrides)
		if err != nil {
			problem = err
		}
		if err != nil || layout.byField[Email] == nil {
			continue
		}
		t := table{rows: view, header: row, layout: layout, sample: head[i+1:]}
		if end := slices.IndexFunc(t.sample, isHeader); end >= 0 {
			t.sample = t.sample[:end]
		}
		if t.addresses(layout.byField[Email]...) > 0 {
			t.layout, err = newLayout(row.Cells, t.sample, overrides)
			return t, errors.Join(err, t.ambiguity())
		}
		if (best.layout == nil || t.better(best)) && layout.Columns[layout.byField[Email][0]].rank > hint {
			best = t
		}
	}
	guess, err := unnamed(view, head, overrides)
	switch {
	case best.layout != nil && (guess.header.Line == 0 || len(best.layout.byField) > 1 || overrides[Email] != ""):
		return best, nil // its rows are rejected one by one
	case err != nil && !errors.Is(problem, errNoEmailColumn):
		return guess, problem
	}
	return guess, err
}

// unnamed handles addresses under no header, or under one that we do not know.
func unnamed(view iter.Seq[grid.Row], head []grid.Row, overrides Overrides) (table, error) {
	first := slices.IndexFunc(head, func(r grid.Row) bool { return slices.ContainsFunc(r.Cells, isEmail) })
	if first < 0 {
		return table{}, errNoEmailColumn
	}
	t := table{rows: view, sample: head[first:], header: grid.Row{Cells: make([]string, len(head[first].Cells))}}
	if first > 0 {
		t.header = head[first-1]
		if at := slices.IndexFunc(head[:first], func(r grid.Row) bool { return recognised(r) > 1 }); at >= 0 {
			t.header = head[at]
		}
	}
	layout, err := NewLayout(t.header.Cells, overrides)
	if err != nil {
		return t, err
	}
	var choices []string
	for i, c := range layout.Columns {
		if t.addresses(i) > 0 {
			choices = append(choices, c.Header)
		}
	}
	switch {
	case layout.byField[Email] != nil && first == 0:
	case len(choices) == 0:
		return table{}, errNoEmailColumn
	case first > 0 || len(layout.Columns) > 1:
		return t, &AmbiguityError{"no header names the column of email addresses", choices}
	default:
		layout, err = NewLayout(t.header.Cells, Overrides{Email: choices[0]})
	}
	t.layout = layout
	return t, err
}

func (t table) addresses(columns ...int) (n int) {
	for _, row := range t.sample {
		if slices.ContainsFunc(columns, func(i int) bool { return isEmail(row.Cell(i)) }) {
			n++
		}
	}
	return n
}

// ambiguity reports two equally well named email columns that disagree.
func (t table) ambiguity() error {
	columns := t.layout.byField[Email]
	if len(columns) < 2 || t.layout.Columns[columns[0]].rank != t.layout.Columns[columns[1]].rank {
		return nil
	}
	for _, row := range t.sample {
		a, errA := lead.ParseEmail(row.Cell(columns[0]))
		b, errB := lead.ParseEmail(row.Cell(columns[1]))
		if errA == nil && errB == nil && a != b {
			return &AmbiguityError{
				fmt.Sprintf("two columns hold different email addresses on line %d", row.Line),
				[]string{t.layout.Columns[columns[0]].Header, t.layout.Columns[columns[1]].Header},
			}
		}
	}
	return nil
}

func isEmail(cell string) bool {
	if !strings.Contains(cell, "@") {
		return false
	}
	_, err := lead.ParseEmail(cell)
	return err == nil
}

func hasAt(row grid.Row) bool {
	return slices.ContainsFunc(row.Cells, func(cell string) bool { return strings.Contains(cell, "@") })
}

func recognised(row grid.Row) (n int) {
	if hasAt(row) {
		return 0
	}
	for _, cell := range row.Cells {
		if _, rank := recognise(cell); rank >= named {
			n++
		}
	}
	return n
}

// isHeader reports whether a row names an email column and something else, as no attendee's row does.
func isHeader(row grid.Row) bool {
	return recognised(row) > 1 && slices.ContainsFunc(row.Cells, func(cell string) bool { f, _ := recognise(cell); return f == Email })
}

// isTitle reports whether a row has the shape of a section's title: text in its first cell alone.
func isTitle(row grid.Row) bool {
	return row.Err == nil && !hasAt(row) && !slices.ContainsFunc(row.Cells[1:], func(cell string) bool { return cell != "" })
}

func staffTitle(row grid.Row) bool {
	const longest = 6
	title := lead.Words(row.Cell(0))
	return isTitle(row) && len(title) <= longest && slices.ContainsFunc(title, func(w string) bool { return otherPeople[w] })
}
