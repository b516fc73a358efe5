package fake

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

// Tab is one tab of a spreadsheet.
type Tab struct {
	Title string
	// Columns is the width of the grid.
	Columns int
	// Cells are strings, numbers, formulas or nil, in rows of any length.
	Cells [][]any

	id int
}

// Formula is a cell that a person wrote.
type Formula struct{ Source, Shows string }

// Set puts a value in the column with a header, in a row counted from 1.
func (t *Tab) Set(row int, header string, value any) {
	area{tab: t, top: row - 1, left: slices.Index(t.Cells[0], any(header))}.put([][]any{{value}})
}

func (t *Tab) records() (records []Object) {
	for _, cells := range t.Cells[min(1, len(t.Cells)):] {
		record := Object{}
		for i, value := range cells {
			if value != nil && value != "" && i < len(t.Cells[0]) {
				record[fmt.Sprint(t.Cells[0][i])] = value
			}
		}
		records = append(records, record)
	}
	return records
}

// area is a range as half-open indexes from 0.
type area struct {
	tab                      *Tab
	top, bottom, left, right int
}

var a1Range = regexp.MustCompile(`^'((?:[^']|'')+)'!([A-Z]*)(\d*):([A-Z]*)(\d*)$`)

func (s *Sheets) parse(a1 string) (area, error) {
	m := a1Range.FindStringSubmatch(a1)
	if m == nil || s.tab(strings.ReplaceAll(m[1], "''", "'")) == nil {
		return area{}, errors.New("Unable to parse range: " + a1)
	}
	column := func(letters string) (n int) {
		for _, c := range letters {
			n = 26*n + int(c-'A') + 1
		}
		return n
	}
	a := area{tab: s.tab(strings.ReplaceAll(m[1], "''", "'")), left: max(column(m[2])-1, 0), right: column(m[4]), bottom: math.MaxInt}
	if top, err := strconv.Atoi(m[3]); err == nil {
		a.top = top - 1
		a.bottom, _ = strconv.Atoi(m[5])
	}
	if a.right == 0 {
		a.right = a.tab.Columns
	}
	if a.right > a.tab.Columns {
		return area{}, errors.New("Range (" + a1 + ") exceeds grid limits.")
	}
	return a, nil
}

// values drops trailing blanks, and shows numbers as text unless it is asked not to.
func (a area) values(render string) (rows [][]any) {
	all := a.tab.Cells
	for _, cells := range all[min(a.top, len(all)):min(a.bottom, len(all))] {
		row := []any{}
		for _, value := range cells[min(a.left, len(cells)):min(a.right, len(cells))] {
			switch f, isFormula := value.(Formula); {
			case value == nil:
				value = ""
			case isFormula && render == "FORMULA":
				value = f.Source
			case isFormula:
				value = f.Shows
			case render == "":
				value = fmt.Sprint(value)
			}
			row = append(row, value)
		}
		for len(row) > 0 && row[len(row)-1] == "" {
			row = row[:len(row)-1]
		}
		rows = append(rows, row)
	}
	for len(rows) > 0 && len(rows[len(rows)-1]) == 0 {
		rows = rows[:len(rows)-1]
	}
	return rows
}

func (a area) takes(rows [][]any) error {
	for _, row := range rows {
		if len(rows) > a.bottom-a.top || len(row) > a.right-a.left {
			return errors.New("tried writing outside the range")
		}
		for _, value := range row {
			if text, _ := value.(string); len(text) > 50_000 && len(utf16.Encode([]rune(text))) > 50_000 {
				return errors.New("more than the maximum of 50000 characters in a single cell")
			}
		}
	}
	return nil
}

func (a area) put(rows [][]any) {
	t := a.tab
	t.Cells = append(t.Cells, make([][]any, max(a.top+len(rows)-len(t.Cells), 0))...)
	for i, row := range rows {
		cells := t.Cells[a.top+i]
		cells = append(cells, make([]any, max(a.left+len(row)-len(cells), 0))...)
		for j, value := range row {
			if value != nil {
				cells[a.left+j] = value
			}
		}
		t.Cells[a.top+i] = cells
	}
}
