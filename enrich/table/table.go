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
	"regexp"
	"slices"
	"strconv"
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

// entry is one row. Each tag lists the headers that it takes, in lower case and without spaces.
type entry struct {
	Domain       string `csv:"domain,companydomain,companydomainname"`
	Website      string `csv:"website,url,websiteurl,companywebsite"`
	Name         string `csv:"name,company,companyname,account,accountname"`
	Description  string `csv:"description,summary,about"`
	Industry     string `csv:"industry,sector"`
	Employees    string `csv:"employees,headcount,numberofemployees,employeecount,size,companysize"`
	Country      string `csv:"country,countryregion"`
	State        string `csv:"state,region"`
	City         string `csv:"city"`
	Founded      string `csv:"founded,foundedyear,yearfounded"`
	Revenue      string `csv:"revenue,annualrevenue"`
	LinkedIn     string `csv:"linkedin,linkedinurl"`
	Keywords     string `csv:"keywords,tags"`
	Technologies string `csv:"technologies"`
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
		if err = cmp.Or(rows[i+1].Err, err); err != nil {
			return nil, fmt.Errorf("line %d: %w", rows[i+1].Line, err)
		}
		domain := cmp.Or(lead.Domain(e.Domain), lead.Domain(e.Website))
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

func (r records) Read() ([]string, error) { return nil, errors.ErrUnsupported }

func (r records) ReadAll() ([][]string, error) {
	all := make([][]string, len(r))
	for i, row := range r {
		all[i] = row.Cells
	}
	return all, nil
}

func (e entry) company() (lead.Company, error) {
	list := func(cell string) []string {
		items := strings.FieldsFunc(cell, func(r rune) bool { return r == ',' || r == ';' })
		for i := range items {
			items[i] = strings.TrimSpace(items[i])
		}
		return items
	}
	employees, errEmployees := number("employees", e.Employees)
	founded, errFounded := number("founded", e.Founded)
	revenue, errRevenue := number("revenue", e.Revenue)
	return lead.Company{
		Name: e.Name, Description: e.Description, Industry: e.Industry, Country: e.Country, State: e.State, City: e.City,
		Employees: employees, Founded: founded, Revenue: float64(revenue),
		LinkedIn: e.LinkedIn, Keywords: list(e.Keywords), Technologies: list(e.Technologies),
	}, errors.Join(errEmployees, errFounded, errRevenue)
}

// number reads a whole number with any thousands separator. A range counts as its lower end, and words alone as unknown.
func number(column, cell string) (int, error) {
	if !strings.ContainsAny(cell, "0123456789") {
		return 0, nil
	}
	if n, err := strconv.Atoi(cell); err == nil && n >= 0 {
		return n, nil
	}
	whole := cell
	for _, zeros := range []string{".0", ".00", ",0", ",00"} {
		whole = strings.TrimSuffix(whole, zeros)
	}
	low, _, ok := lead.Headcount(whole)
	if ambiguous.MatchString(whole) || !ok {
		return 0, fmt.Errorf("%s is %q; write a whole number such as 1200", column, cell)
	}
	return low, nil
}

// ambiguous matches decimals, signs and scale words, whose digits alone would give the wrong number.
var ambiguous = regexp.MustCompile(`(?i)\d[.,](\d{1,2}|\d{4,})(\D|$)|^[-(]|\d\s*(m|b|mio|million|billion|e\+?\d+|%)($|\W)`)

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
