package service

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/leadline/leadline/internal/grid"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/lead"
)

// Format is a kind of output file, named by its extension.
type Format string

// The formats of Export.
const (
	CSV   Format = "csv"
	XLSX  Format = "xlsx"
	JSONL Format = "jsonl"
)

// ParseFormat reads a format's name or extension.
func ParseFormat(name string) (Format, error) {
	f := Format(strings.ToLower(strings.TrimPrefix(name, ".")))
	if f != CSV && f != XLSX && f != JSONL {
		return "", errors.New("the format must be .csv, .xlsx or .jsonl")
	}
	return f, nil
}

// Export writes a batch's leads with the file's other columns or, with batch 0, every lead.
func (s Service) Export(ctx context.Context, w io.Writer, format Format, batch int64) error {
	if batch == 0 {
		return WriteRecords(w, format, nil, s.Ledger.AllRecords(ctx))
	}
	b, err := s.Ledger.Batch(ctx, batch)
	if err != nil {
		return err
	}
	return WriteRecords(w, format, b.Kept, s.Ledger.BatchRecords(ctx, batch))
}

// WriteRecords writes the output columns, then the kept ones.
func WriteRecords(w io.Writer, format Format, kept []string, records iter.Seq2[*lead.Record, error]) error {
	columns := slices.DeleteFunc(lead.Facts(), func(f lead.Fact) bool { return f.Column == "" })
	for _, header := range kept {
		column := lead.ExtraFact(header)
		for slices.ContainsFunc(columns, func(f lead.Fact) bool { return f.Column == column.Column }) {
			column.Column += " (file)"
		}
		columns = append(columns, column)
	}
	cells := make([]any, len(columns))
	for i, c := range columns {
		cells[i] = c.Column
	}
	out, err := newWriter(w, format)
	if err != nil {
		return err
	}
	err = out.Write(cells)
	for record, failed := range records {
		if err = errors.Join(err, failed); err != nil {
			break
		}
		for i, c := range columns {
			cells[i] = c.Get(record)
		}
		err = out.Write(cells)
	}
	return errors.Join(err, out.Close())
}

func newWriter(w io.Writer, format Format) (grid.Writer, error) {
	switch format {
	case XLSX:
		return grid.NewXLSX(w)
	case JSONL:
		return &jsonLines{out: bufio.NewWriter(w)}, nil
	default:
		return grid.NewCSV(w), nil
	}
}

// jsonLines writes each row as an object whose keys are the first row's cells, in order.
type jsonLines struct {
	out  *bufio.Writer
	keys [][]byte
}

func (j *jsonLines) Write(cells []any) error {
	encoded := make([][]byte, len(cells))
	for i, cell := range cells {
		var err error
		if encoded[i], err = json.Marshal(cell); err != nil {
			return err
		}
	}
	if j.keys == nil {
		j.keys = encoded
		return nil
	}
	for i := range encoded {
		encoded[i] = slices.Concat(j.keys[i], []byte(":"), encoded[i])
	}
	_, err := fmt.Fprintf(j.out, "{%s}\n", bytes.Join(encoded, []byte(",")))
	return err
}

func (j *jsonLines) Close() error { return j.out.Flush() }

// ExportRejects writes a batch's rejected rows as CSV, each with its line and reason.
func (s Service) ExportRejects(ctx context.Context, w io.Writer, batch int64) error {
	const page = 1000
	out := grid.NewCSV(w)
	err := out.Write([]any{"line", "reason", "row"})
	for after, more := int64(0), true; more && err == nil; {
		var rejects []ledger.Reject
		rejects, err = s.Ledger.Rejects(ctx, batch, after, page)
		for _, r := range rejects {
			after, err = r.ID, errors.Join(err, out.Write([]any{r.Line, r.Reason, r.Text}))
		}
		more = len(rejects) == page
	}
	return errors.Join(err, out.Close())
}
