package grid

import (
	"encoding/csv"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/gocarina/gocsv"
	"github.com/xuri/excelize/v2"

	"github.com/leadline/leadline/lead"
)

// Writer writes rows whose cells never run as formulas.
type Writer interface {
	Write(cells []any) error
	// Close finishes the file, but leaves the underlying writer open.
	Close() error
}

// Escape keeps a spreadsheet program from running a CSV cell as a formula.
func Escape(cell string) string {
	if !startsFormula(cell) {
		return cell
	}
	if _, err := strconv.ParseFloat(cell, 64); err == nil && cell[0] == '-' {
		return cell
	}
	return "'" + cell
}

func startsFormula(cell string) bool {
	cell = strings.TrimLeft(cell, " \n")
	return cell != "" && strings.ContainsRune("=+-@\t\r", rune(cell[0]))
}

type csvWriter struct {
	out *gocsv.SafeCSVWriter
	row []string
}

// NewCSV returns a writer of comma-separated UTF-8.
func NewCSV(w io.Writer) Writer { return &csvWriter{out: gocsv.NewSafeCSVWriter(csv.NewWriter(w))} }

func (w *csvWriter) Write(cells []any) error {
	w.row = w.row[:0]
	for _, cell := range cells {
		w.row = append(w.row, Escape(lead.Text(cell)))
	}
	return w.out.Write(w.row)
}

func (w *csvWriter) Close() error {
	w.out.Flush()
	return w.out.Error()
}

type xlsxWriter struct {
	out    io.Writer
	book   *excelize.File
	stream *excelize.StreamWriter
	rows   int
}

// NewXLSX returns a writer of a workbook with one sheet.
func NewXLSX(w io.Writer) (Writer, error) {
	book := excelize.NewFile()
	stream, err := book.NewStreamWriter(book.GetSheetName(0))
	if err == nil {
		err = stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
	}
	return &xlsxWriter{out: w, book: book, stream: stream}, err
}

func (w *xlsxWriter) Write(cells []any) error {
	w.rows++
	return w.stream.SetRow("A"+strconv.Itoa(w.rows), cells)
}

func (w *xlsxWriter) Close() error {
	return errors.Join(w.stream.Flush(), w.book.Write(w.out), w.book.Close())
}
