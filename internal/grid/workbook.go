package grid

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/xuri/excelize/v2"
)

// MaxUnpacked bounds what a workbook may unpack to.
const MaxUnpacked = 1 << 30

func (f *File) openWorkbook(data []byte) error {
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: MaxUnpacked, ShortDatePattern: "yyyy-mm-dd"})
	if err != nil {
		if strings.Contains(err.Error(), "unzip size exceeds") {
			return fmt.Errorf("the workbook unpacks to more than %d MB; split it, or save it as CSV", MaxUnpacked>>20)
		}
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
			if cells, err = rows.Columns(); err == nil && tidy(cells) && !yield(Row{Line: line, Cells: cells}) {
				return
			}
		}
		if err = errors.Join(err, rows.Error()); err != nil {
			yield(Row{Line: line, Err: fmt.Errorf("%w: %w", ErrDamaged, err)})
		}
	}
}
