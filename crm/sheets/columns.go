package sheets

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/lead"
)

// columns are the ones that we fill, by header.
type columns struct {
	// mapping is in the order in which columns are added.
	mapping crm.Mapping
	// key is the header of the addresses.
	key     string
	numeric map[string]bool
}

func newColumns(fields map[string]string) (columns, error) {
	defaults := crm.Columns()
	named := map[string]string{}
	var errs []error
	for _, header := range slices.Sorted(maps.Keys(fields)) {
		if other, taken := named[gist(header)]; taken {
			errs = append(errs, fmt.Errorf("fields: %q and %q are the same column", other, header))
		}
		named[gist(header)] = header
	}
	// A user's header replaces a default of the same meaning, and their column of addresses replaces ours.
	ownKey := slices.Contains(slices.Collect(maps.Values(fields)), keyFact)
	maps.DeleteFunc(defaults, func(header, fact string) bool { return named[gist(header)] != "" || ownKey && fact == keyFact })
	mapping, err := crm.NewMapping(defaults, fields)
	if err != nil {
		return columns{}, errors.Join(append(errs, err)...)
	}
	slices.SortStableFunc(mapping, func(a, b crm.Field) int { return rank(a) - rank(b) })

	c := columns{mapping: mapping, numeric: map[string]bool{}}
	for _, f := range mapping {
		c.numeric[f.Name] = f.Expr.Numeric()
	}
	if len(mapping) == 0 || !isKey(mapping[0]) {
		return c, errors.Join(append(errs, errors.New("fields: one column must be "+keyFact+", by which rows are found"))...)
	}
	c.key = mapping[0].Name
	return c, errors.Join(errs...)
}

const keyFact = "lead.email"

func isKey(f crm.Field) bool {
	fact, _ := f.Expr.Fact()
	return fact.Name == keyFact
}

// rank puts the addresses first, then the order of an output file, then the user's own columns.
func rank(f crm.Field) int {
	if isKey(f) {
		return -1
	}
	facts := lead.Facts()
	if i := slices.IndexFunc(facts, func(fact lead.Fact) bool { return gist(fact.Column) == gist(f.Name) }); i >= 0 {
		return i
	}
	return len(facts)
}

// gist makes "E-mail" and email, or "First Name" and first_name, the same header.
func gist(header string) string {
	return cmp.Or(strings.Join(lead.Words(header), ""), strings.TrimSpace(header))
}

// cell types a value by its column, so that a postcode stays text and a score can be sorted.
func (c columns) cell(header, value string) any {
	if n, err := strconv.ParseFloat(value, 64); err == nil && c.numeric[header] {
		return n
	}
	return value
}
