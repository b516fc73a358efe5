package grid

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/gogs/chardet"
	"golang.org/x/net/html/charset"

	"github.com/leadline/leadline/lead"
)

var (
	errQuote   = errors.New("a quote opens and never closes")
	errNotText = errors.New("this is neither text in a known encoding nor an .xlsx workbook; save it as CSV (UTF-8)")
)

func (f *File) openText(data []byte) error {
	guess, err := chardet.NewTextDetector().DetectBest(data)
	if err != nil {
		return errNotText
	}
	encoding, _ := charset.Lookup(guess.Charset)
	if encoding == nil {
		return errNotText
	}
	text, err := encoding.NewDecoder().Bytes(data)
	if err != nil {
		return errNotText
	}
	text = bytes.TrimRight(bytes.TrimLeft(text, "\ufeff"), "\x00\x1a")
	if before, _, found := bytes.Cut(text, []byte{0}); found {
		return fmt.Errorf("line %d holds a NUL byte, so %w", bytes.Count(before, []byte("\n"))+1, errNotText)
	}
	for i, b := range text {
		if b == '\r' && !bytes.HasPrefix(bytes.TrimLeft(text[i:min(i+3, len(text))], "\r"), []byte("\n")) {
			text[i] = '\n' // the line ending of older Macs
		}
	}
	for _, delimiter := range ",;\t|" {
		f.Views = append(f.Views, delimited(text, delimiter))
	}
	return nil
}

// delimited reads one record at a time, so that after a broken one it can go on at the next line.
func delimited(text []byte, delimiter rune) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		rest := text
		for line := 1; len(rest) > 0; {
			cells, size, err := record(rest, delimiter)
			if row, ok := newRow(line, cells, err); ok && !yield(row) {
				return
			}
			line += bytes.Count(rest[:size], []byte("\n"))
			rest = rest[size:]
		}
	}
}

// record returns the cells of the first record in text, and its length.
func record(text []byte, delimiter rune) (cells []string, size int, err error) {
	first, _, _ := bytes.Cut(text, []byte("\n"))
	size = min(len(first)+1, len(text))
	if len(first) > MaxRowBytes {
		return []string{strings.ToValidUTF8(string(first[:200]), "")}, size, ErrLargeRow
	}
	if bytes.IndexByte(first, '"') < 0 {
		return strings.Split(string(first), string(delimiter)), size, nil
	}
	whole := text[:min(len(text), MaxRowBytes)]
	cells, length, err := parse(whole, delimiter, false)
	if err == nil && (length == size || !swallowsRow(string(whole[:length]), delimiter, len(cells))) {
		return cells, length, nil
	}
	// Quotes that pair up within the line, or stand inside a word, are just text.
	if errors.Is(err, csv.ErrBareQuote) || bytes.Count(first, []byte(`"`))%2 == 0 {
		closing := []byte(`"` + string(delimiter))
		line := bytes.ReplaceAll(bytes.TrimRight(first, " \r"), []byte(`" `+string(delimiter)), closing)
		// A cell that is still open at the end of the line takes in this newline.
		if cells, _, err = parse(append(line, '\n'), delimiter, true); err == nil && !strings.HasSuffix(cells[len(cells)-1], "\n") {
			return cells, size, nil
		}
	}
	return []string{string(first)}, size, errQuote
}

func parse(text []byte, delimiter rune, lazy bool) ([]string, int, error) {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.LazyQuotes, r.TrimLeadingSpace = delimiter, lazy, delimiter != '\t'
	cells, err := r.Read()
	if errors.Is(err, io.EOF) {
		err = errQuote
	}
	return cells, int(r.InputOffset()), err
}

// swallowsRow reports whether a record of several lines is really several rows: an
// unclosed quote that a later stray quote happens to close. They show by being
// as wide as the record, each with an address in the same column.
func swallowsRow(text string, delimiter rune, width int) bool {
	isEmail := func(cell string) bool { _, err := lead.ParseEmail(strings.Trim(cell, `"`)); return err == nil }
	lines := strings.Split(strings.TrimSpace(text), "\n")
	first := strings.Split(lines[0], string(delimiter))
	column := slices.IndexFunc(first, isEmail)
	return column >= 0 && len(first) >= width && slices.ContainsFunc(lines[1:], func(line string) bool {
		cells := strings.Split(line, string(delimiter))
		return len(cells) >= len(first) && isEmail(cells[column])
	})
}
