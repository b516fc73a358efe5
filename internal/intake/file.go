package intake

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/leadline/leadline/internal/grid"
	"github.com/leadline/leadline/lead"
)

// MaxRows limits a file, beside the limits of package grid.
const MaxRows = 2_000_000

// File is an attendee file whose rows have all been accounted for.
type File struct {
	// Digest identifies the content and how it was read.
	Digest string
	// Columns says what each column was read as.
	Columns []Column
	// Kept lists the headers of the columns that are passed through to the output.
	Kept []string
	// Rows counts the rows of the attendee table. Each is a lead, a duplicate or rejected.
	Rows, Duplicates, Rejected int
	// Notes name the parts of the file that were left out.
	Notes []string

	grid  *grid.File
	table table
	// later holds what the later rows of a person add to their first.
	later map[string]lead.Lead
	// repeats holds the lines of those later rows, in order.
	repeats []int
}

// Row is a person's first row with their later rows merged in, or a rejected row.
type Row struct {
	Line int
	Lead lead.Lead
	// Reason says why the row was rejected, and Text is then the row as it was read.
	Reason, Text string
}

// ReadFile finds the attendee table and counts its rows. Size may be 0 if unknown. Close the file when done.
func ReadFile(r io.Reader, size int64, overrides Overrides) (*File, error) {
	g, err := grid.Read(r, size)
	if err != nil {
		return nil, err
	}
	f := &File{grid: g, later: map[string]lead.Lead{}}
	if err := f.survey(overrides); err != nil {
		return nil, errors.Join(err, g.Close())
	}
	return f, nil
}

// Close frees the file's temporary storage.
func (f *File) Close() error { return f.grid.Close() }

// Leads counts the people in the file.
func (f *File) Leads() int { return f.Rows - f.Duplicates - f.Rejected }

// survey is the first of two passes. It keeps only the duplicates, so memory stays small.
func (f *File) survey(overrides Overrides) error {
	t, others, err := findTable(f.grid, overrides)
	if err != nil {
		return err
	}
	for _, i := range others {
		f.Notes = append(f.Notes, fmt.Sprintf("The sheet %q was not read. Save it as a file of its own.", f.grid.Sheets[i]))
	}
	f.table, f.Columns, f.Kept = t, t.layout.Columns, t.layout.Kept()
	f.Digest = fmt.Sprintf("%s %v", f.grid.Digest, f.Columns)
	type fingerprint [16]byte
	seen := map[fingerprint]struct{}{}
	kept := map[string]bool{}
	for _, header := range f.Kept {
		kept[header] = true
	}
	for row := range t.body(func(note string) { f.Notes = append(f.Notes, note) }) {
		switch f.Rows++; {
		case errors.Is(row.Err, grid.ErrDamaged):
			return row.Err
		case f.Rows > MaxRows:
			return fmt.Errorf("the file has more than %d rows; split it", MaxRows)
		}
		l, err := row.lead()
		if err != nil {
			f.Rejected++
			continue
		}
		if row.layout != t.layout || len(row.Cells) > len(f.Columns) {
			for _, header := range slices.Sorted(maps.Keys(l.Extra)) {
				if !kept[header] {
					f.Kept, kept[header] = append(f.Kept, header), true
				}
			}
		}
		sum := sha256.Sum256([]byte(l.Email))
		if _, ok := seen[fingerprint(sum[:])]; ok {
			f.Duplicates++
			f.repeats, f.later[l.Email] = append(f.repeats, row.Line), f.later[l.Email].Fill(l)
		}
		seen[fingerprint(sum[:])] = struct{}{}
	}
	f.Kept = slices.DeleteFunc(f.Kept, func(header string) bool { return t.blank(header) })
	return nil
}

// All yields each person once, in order of first appearance, and each rejected row.
func (f *File) All() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		repeats := f.repeats
		for row := range f.table.body(func(string) {}) {
			if len(repeats) > 0 && repeats[0] == row.Line {
				repeats = repeats[1:]
				continue
			}
			l, err := row.lead()
			out := Row{Line: row.Line, Lead: l.Fill(f.later[l.Email])}
			if err != nil {
				out.Reason, out.Text = err.Error(), strings.Join(row.Cells, ", ")
			}
			if !yield(out) {
				return
			}
		}
	}
}

// blank reports whether a column has no header and, as far as was sampled, no text: a trailing delimiter.
func (t table) blank(header string) bool {
	i := slices.IndexFunc(t.layout.Columns, func(c Column) bool { return c.Header == header })
	return i >= 0 && t.header.Cell(i) == "" && !slices.ContainsFunc(t.sample, func(r grid.Row) bool { return r.Cell(i) != "" })
}
