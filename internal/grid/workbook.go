package grid

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/xuri/excelize/v2"
)

// MaxUnpacked bounds what a workbook may unpack to.
const MaxUnpacked = 1 << 30

// checkPacking refuses a workbook by its index, before anything is unpacked. Real sheets
// pack far less than a hundredfold, and only sheets and their strings are read as a stream.
func checkPacking(data []byte) error {
	const small, densest = 32 << 20, 100
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return fmt.Errorf("this is a damaged .xlsx workbook: %w", err)
	}
	var total, inMemory uint64
	for _, part := range archive.File {
		size := min(part.UncompressedSize64, MaxUnpacked+1)
		if total += size; !strings.HasPrefix(part.Name, "xl/worksheets/sheet") && part.Name != "xl/sharedStrings.xml" {
			inMemory += size
		}
	}
	if total > MaxUnpacked || total > small && total > densest*uint64(len(data)) || inMemory > 4*small {
		return fmt.Errorf("the workbook unpacks to %d MB or more, which is too much; save its list as CSV", total>>20)
	}
	return nil
}

func (f *File) openWorkbook(data []byte) error {
	if err := checkPacking(data); err != nil {
		return err
	}
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: MaxUnpacked, ShortDatePattern: "yyyy-mm-dd"})
	if err != nil {
		return fmt.Errorf("this is a damaged .xlsx workbook, or a zip archive that needs unpacking: %w", err)
	}
	f.book = book
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); visible {
			f.Sheets, f.Views = append(f.Sheets, name), append(f.Views, sheet(book, name))
		}
	}
	if len(f.Views) == 0 {
		return errors.Join(errors.New("this zip archive is not an .xlsx workbook; unpack it, or save it as .xlsx or CSV"), book.Close())
	}
	return nil
}

// ErrDamaged is the error of a last row that stands for the unreadable rest of a sheet.
var ErrDamaged = errors.New("the workbook is damaged")

func sheet(book *excelize.File, name string) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		rows, err := book.Rows(name)
		if err != nil {
			yield(Row{Line: 1, Err: fmt.Errorf("%w: %w", ErrDamaged, err)})
			return
		}
		defer rows.Close()
		line := 1
		for ; err == nil && rows.Next(); line++ {
			var cells []string
			cells, err = rows.Columns()
			if row, ok := newRow(line, cells, nil); ok && err == nil && !yield(row) {
				return
			}
		}
		if err = errors.Join(err, rows.Error()); err != nil {
			yield(Row{Line: line, Err: fmt.Errorf("%w: %w", ErrDamaged, err)})
		}
	}
}
