// Package grid reads and writes rows of cells, as delimited text or as an xlsx workbook.
package grid

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode"

	"github.com/leadline/leadline/lead"
)

// MaxBytes is the size of the largest file that Read accepts.
const MaxBytes = 256 << 20

// ErrTooLarge refuses a file past MaxBytes.
var ErrTooLarge = fmt.Errorf("the file is larger than %d MB; split it", MaxBytes>>20)

// Limits of one row. MaxRowBytes also bounds the search for a closing quote.
const (
	MaxRowBytes = 128 << 10
	MaxColumns  = 1000
)

// ErrLargeRow is the error of a row past those limits.
var ErrLargeRow = fmt.Errorf("the row has more than %d columns or %d KB", MaxColumns, MaxRowBytes>>10)

// Row is one record, with its cells trimmed. Blank rows are never yielded.
type Row struct {
	// Line is where the row starts, counted from 1.
	Line  int
	Cells []string
	// Err is set for a row that cannot be read. Cells then holds its raw text.
	Err error
}

// Cell returns the text in a column, which a short row may lack.
func (r Row) Cell(i int) string {
	if i < 0 || i >= len(r.Cells) {
		return ""
	}
	return r.Cells[i]
}

// File is a file in memory.
type File struct {
	// Views are the ways to read it: one per delimiter, or one per visible sheet.
	// The caller picks the one in which it finds its header. Each can be walked many times.
	Views []iter.Seq[Row]
	// Sheets names the views of a workbook.
	Sheets []string
	// Digest identifies the content.
	Digest string

	book io.Closer
}

// Close frees the temporary files of a large workbook.
func (f *File) Close() error {
	if f.book == nil {
		return nil
	}
	return f.book.Close()
}

// Read takes in a whole file. The content decides its format, since the extension proves nothing.
// Size, if known, spares memory and refuses an oversized file at once.
func Read(r io.Reader, size int64) (*File, error) {
	if size > MaxBytes {
		return nil, ErrTooLarge
	}
	buf := bytes.NewBuffer(make([]byte, 0, max(size, 0)+bytes.MinRead))
	if _, err := buf.ReadFrom(io.LimitReader(r, MaxBytes+1)); err != nil {
		return nil, err
	}
	data := buf.Bytes()
	f := &File{Digest: fmt.Sprintf("%x", sha256.Sum256(data))}
	switch {
	case len(data) > MaxBytes:
		return nil, ErrTooLarge
	case len(bytes.TrimSpace(data)) == 0:
		return nil, errors.New("the file is empty")
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return nil, errors.New("this is an old .xls or a password-protected workbook; save it as plain .xlsx or CSV")
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return f, f.openWorkbook(data)
	}
	return f, f.openText(data)
}

// newRow returns false for a blank row.
func newRow(line int, cells []string, err error) (Row, bool) {
	filled := tidy(cells)
	for len(cells) > MaxColumns && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	size := 0
	for _, cell := range cells {
		size += len(cell)
	}
	if len(cells) > MaxColumns || size > MaxRowBytes {
		cells, err = []string{lead.Clip(cells[0], 200)}, ErrLargeRow
	}
	return Row{Line: line, Cells: cells, Err: err}, filled || err != nil
}

// tidy trims each cell in place, undoes Escape, and reports whether any text is left.
func tidy(cells []string) bool {
	filled := false
	for i, cell := range cells {
		cell = strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' })
		if rest, ok := strings.CutPrefix(cell, "'"); ok && startsFormula(rest) {
			cell = rest
		}
		if strings.HasPrefix(cell, `="`) && strings.Count(cell, `"`) == 2 && strings.HasSuffix(cell, `"`) {
			cell = cell[2 : len(cell)-1] // how exports keep leading zeros
		}
		cells[i], filled = cell, filled || cell != ""
	}
	return filled
}
