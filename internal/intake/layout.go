package intake

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/leadline/leadline/internal/grid"
	"github.com/leadline/leadline/lead"
)

// Overrides assign columns to fields, by header or as "column N". An empty header leaves the field unread.
type Overrides map[Field]string

// Column is one column and what it was read as.
type Column struct {
	Header string `json:"header"`
	// Field is empty for a column that is only kept.
	Field Field `json:"field,omitempty"`
	rank  int
}

// Layout says how to read the cells under a header, in a file or a form.
type Layout struct {
	Columns []Column
	// byField lists each field's columns, best first.
	byField map[Field][]int
	// statuses are the columns that can say a row is not a lead.
	statuses []statusColumn
	// buyer holds the columns of whoever paid for a ticket.
	buyer map[Field]int
	// seen counts each header, so that one that repeats gets a number.
	seen map[string]int
}

// NewLayout recognises headers.
func NewLayout(headers []string, overrides Overrides) (*Layout, error) {
	return newLayout(headers, nil, overrides)
}

// newLayout also looks at some rows, which can show that a header means something else.
func newLayout(headers []string, sample []grid.Row, overrides Overrides) (*Layout, error) {
	l := &Layout{byField: map[Field][]int{}, buyer: map[Field]int{}, seen: map[string]int{}}
	for _, header := range headers {
		l.add(header)
	}
	ourOutput := slices.Contains(headers, "company_name") && slices.Contains(headers, "tier") && slices.Contains(headers, "reasons")
	for i, c := range l.Columns {
		ourFact := ourOutput && i > 4 && slices.ContainsFunc(lead.Facts(), func(f lead.Fact) bool { return f.Column == c.Header })
		if ourFact || c.Field == Title && c.rank < named && notJobTitles(sample, i) {
			l.Columns[i].Field = ""
		}
	}
	l.settleNames()
	for field, header := range overrides {
		if err := l.assign(field, header); err != nil {
			return nil, err
		}
	}
	for i, c := range l.Columns {
		if c.Field != "" {
			l.byField[c.Field] = append(l.byField[c.Field], i)
		}
	}
	for field, columns := range l.byField {
		slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(l.Columns[b].rank, l.Columns[a].rank) })
		// A weak match is used only when there is nothing better, except that any own address beats none.
		best := l.Columns[columns[0]].rank
		l.byField[field] = slices.DeleteFunc(columns, func(i int) bool {
			weaker := l.Columns[i].rank < min(best, named) && (field != Email || l.Columns[i].rank == hint)
			if weaker {
				l.Columns[i].Field = ""
			}
			return weaker
		})
	}
	return l, nil
}

func (l *Layout) add(header string) {
	i := len(l.Columns)
	header = strings.Join(strings.Fields(header), " ")
	c := Column{Header: cmp.Or(header, columnName(i))}
	c.Field, c.rank = recognise(header)
	all := headerWords(header)
	if status, ok := statusOf(i, all); ok {
		l.statuses = append(l.statuses, status)
	}
	if len(all) > 1 && (all[0] == "buyer" || all[0] == "purchaser") {
		if field, rank := recognise(strings.Join(all[1:], " ")); rank > 0 {
			l.buyer[field] = i
		}
	}
	for base := c.Header; l.seen[c.Header] > 0; {
		l.seen[base]++
		c.Header = fmt.Sprintf("%s (%d)", base, l.seen[base])
	}
	l.seen[c.Header] = 1
	l.Columns = append(l.Columns, c)
}

func columnName(i int) string { return fmt.Sprintf("column %d", i+1) }

// settleNames reads a bare "Name" by its neighbours: it is the first name beside
// Apellidos, the last name beside Vorname, and otherwise the whole name.
func (l *Layout) settleNames() {
	has := func(f Field) bool { return slices.ContainsFunc(l.Columns, func(c Column) bool { return c.Field == f }) }
	first, last := has(FirstName), has(LastName)
	for i, c := range l.Columns {
		if c.Field != FullName || c.rank != named || len(headerWords(c.Header)) > 1 || first == last {
			continue
		}
		if l.Columns[i].Field = FirstName; first {
			l.Columns[i].Field = LastName
		}
	}
}

func (l *Layout) assign(field Field, header string) error {
	if !slices.Contains(Fields(), field) {
		return fmt.Errorf("there is no field %q; there are %v", field, Fields())
	}
	chosen := slices.IndexFunc(l.Columns, func(c Column) bool { return strings.EqualFold(c.Header, strings.TrimSpace(header)) })
	for i, c := range l.Columns {
		if c.Field == field {
			l.Columns[i].Field = ""
		}
		if chosen < 0 && strings.EqualFold(header, columnName(i)) {
			chosen = i
		}
	}
	if chosen >= 0 {
		l.Columns[chosen].Field, l.Columns[chosen].rank = field, preferred
	} else if header != "" {
		return &noColumnError{header}
	}
	return nil
}

type noColumnError struct{ header string }

func (e *noColumnError) Error() string { return fmt.Sprintf("no column is headed %q", e.header) }

// kept reports whether a column goes to the lead's other answers, and so to the output as it came.
func (l *Layout) kept(i int) bool {
	switch f := l.Columns[i].Field; f {
	case Email, FirstName, LastName, Company, Title:
		return l.byField[f][0] != i
	}
	return true
}

// Kept lists the headers of the columns that have no output column of their own.
func (l *Layout) Kept() []string {
	var headers []string
	for i, c := range l.Columns {
		if l.kept(i) {
			headers = append(headers, c.Header)
		}
	}
	return headers
}

// Lead reads one row. The error says why the row is not a lead.
func (l *Layout) Lead(cells []string) (lead.Lead, error) {
	row := grid.Row{Cells: cells}
	text := func(f Field) string {
		for _, i := range l.byField[f] {
			if cell := row.Cell(i); !placeholder(cell) {
				return cell
			}
		}
		return ""
	}
	line := func(f Field) string { return oneLine(text(f)) }
	out := lead.Lead{
		FirstName: withoutTags(line(FirstName)), LastName: withoutTags(line(LastName)), Company: line(Company), Title: line(Title),
		Website: line(Website), Phone: line(Phone), CompanySize: line(CompanySize), Message: text(Message),
	}
	if out.FirstName == "" && out.LastName == "" {
		out.FirstName, out.LastName = splitName(line(FullName))
	}
	var err error
	if out.Email, err = l.email(row, out.Name()); err != nil {
		return out, err
	}
	if reason := ruledOut(l.statuses, row); reason != "" {
		return out, &skipError{reason}
	}
	for i, cell := range cells {
		if cell == "" || i < len(l.Columns) && !l.kept(i) {
			continue
		}
		if out.Extra == nil {
			out.Extra = make(map[string]string, len(cells))
		}
		if i < len(l.Columns) {
			out.Extra[l.Columns[i].Header] = cell
		} else {
			out.Extra[columnName(i)] = cell
		}
	}
	return out, nil
}

func (l *Layout) email(row grid.Row, name string) (string, error) {
	problem := lead.ErrNoEmail
	for _, i := range l.byField[Email] {
		email, err := lead.ParseEmail(row.Cell(i))
		if err == nil {
			return email, nil
		}
		if errors.Is(problem, lead.ErrNoEmail) && !placeholder(row.Cell(i)) {
			problem = fmt.Errorf("%q is %w", lead.Clip(row.Cell(i), 80), err)
		}
	}
	// The buyer's address is the attendee's only when they are the same person.
	buyer := func(f Field) string {
		if i, ok := l.buyer[f]; ok {
			return row.Cell(i)
		}
		return ""
	}
	buyerName := cmp.Or(lead.Lead{FirstName: buyer(FirstName), LastName: buyer(LastName)}.Name(), buyer(FullName))
	if email, err := lead.ParseEmail(buyer(Email)); err == nil && name != "" && strings.EqualFold(name, buyerName) {
		return email, nil
	}
	return "", problem
}
