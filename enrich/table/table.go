// Package table finds companies in the user's own list, a CSV or xlsx file.
package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/gocarina/gocsv"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/internal/grid"
	"github.com/leadline/leadline/lead"
)

// Table is an enrich.Provider.
type Table struct {
	companies map[string]lead.Company
}

// Open reads a whole list. The first row of a domain wins.
func Open(path string) (*Table, error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	t, err := read(in)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

func read(in io.Reader) (*Table, error) {
	file, err := grid.Read(in, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var rows records
	for _, view := range file.Views {
		if r := fromHeader(view); len(r) > 0 && (rows == nil || file.Sheets == nil && len(r[0].Cells) > len(rows[0].Cells)) {
			rows = r
		}
	}
	if rows == nil {
		return nil, errors.New(`no column is headed "domain" or "website"`)
	}
	var entries []entry
	if err := gocsv.UnmarshalCSV(rows, &entries); err != nil {
		return nil, err
	}
	t := &Table{companies: make(map[string]lead.Company, len(entries))}
	for i, e := range entries {
		company, err := e.company()
		if err = cmp.Or(rows.check(i+1), err); err != nil {
			return nil, fmt.Errorf("line %d: %w", rows[i+1].Line, err)
		}
		domain := e.domain()
		if _, listed := t.companies[domain]; !listed && domain != "" {
			t.companies[domain] = company
		}
	}
	return t, nil
}

// records are the header and the rows under it, in the form that gocsv reads.
type records []grid.Row

func fromHeader(view iter.Seq[grid.Row]) (rows records) {
	const searchLines = 50
	keys := []string{"domain", "companydomain", "companydomainname", "website", "url", "websiteurl", "companywebsite"}
	for row := range view {
		if rows != nil {
			rows = append(rows, row)
			continue
		}
		for i, cell := range row.Cells {
			row.Cells[i] = strings.Join(lead.Words(cell), "")
		}
		if slices.ContainsFunc(row.Cells, func(header string) bool { return slices.Contains(keys, header) }) {
			rows = records{row}
		} else if row.Line > searchLines {
			break
		}
	}
	return rows
}

// check refuses a row whose cells may have slipped into the wrong columns.
func (r records) check(i int) error {
	if beyond := r[i].Cells[min(len(r[0].Cells), len(r[i].Cells)):]; strings.Join(beyond, "") != "" && r[i].Err == nil {
		return errors.New("the row has more cells than the header; put quotes around text that holds the separator")
	}
	return r[i].Err
}

func (r records) Read() ([]string, error) { return nil, errors.ErrUnsupported }

func (r records) ReadAll() ([][]string, error) {
	all := make([][]string, len(r))
	for i, row := range r {
		all[i] = row.Cells
	}
	return all, nil
}

// Terms implements enrich.Provider.
func (t *Table) Terms() enrich.Terms { return enrich.Terms{Name: "table", PerCall: 1000, Local: true} }

// Turn implements enrich.Provider.
func (t *Table) Turn(ctx context.Context) (context.Context, error) { return ctx, nil }

// Companies implements enrich.Provider.
func (t *Table) Companies(_ context.Context, domains []string) (map[string]enrich.Finding, enrich.Cost, error) {
	found := make(map[string]enrich.Finding, len(domains))
	for _, domain := range domains {
		found[domain] = enrich.Finding{}
		if company, ok := t.companies[domain]; ok {
			found[domain] = enrich.Finding{Company: &company}
		}
	}
	return found, enrich.Cost{}, nil
}
