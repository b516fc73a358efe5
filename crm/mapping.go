package crm

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/leadline/leadline/lead"
	"github.com/leadline/leadline/rule"
)

// Mapping turns a record into a destination's fields, sorted by name.
type Mapping []Field

// Field is one of a destination's fields and the expression that fills it.
type Field struct {
	Name string
	Expr *rule.Expr
	// FillOnly is set for what a lead says about themselves, which never replaces a value.
	FillOnly bool
	// Custom is set when the user mapped the field, rather than a default.
	Custom bool
}

// NewMapping lays the user's fields over a destination's defaults.
func NewMapping(defaults, fields map[string]string) (Mapping, error) {
	sources := map[string]string{}
	maps.Copy(sources, defaults)
	maps.Copy(sources, fields)
	var m Mapping
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if sources[name] == "" {
			continue
		}
		e, err := rule.Compile(sources[name])
		if err != nil {
			errs = append(errs, fmt.Errorf("fields.%s: %w", name, err))
			continue
		}
		fillOnly := slices.ContainsFunc(e.Facts(), func(f lead.Fact) bool { return strings.HasPrefix(f.Name, "lead.") })
		m = append(m, Field{Name: name, Expr: e, FillOnly: fillOnly, Custom: fields[name] != ""})
	}
	return m, errors.Join(errs...)
}

// Values returns the fields that have a value. Missing data is left out, so it never blanks anything.
func (m Mapping) Values(r *lead.Record) map[string]any {
	values := make(map[string]any, len(m))
	for _, f := range m {
		if v := f.Expr.Value(r); lead.Text(v) != "" {
			values[f.Name] = v
		}
	}
	return values
}

// Names lists the mapped fields.
func (m Mapping) Names() []string {
	names := make([]string, len(m))
	for i, f := range m {
		names[i] = f.Name
	}
	return names
}

// Facts lists the facts that the mapping reads.
func (m Mapping) Facts() []lead.Fact {
	var facts []lead.Fact
	for _, f := range m {
		facts = append(facts, f.Expr.Facts()...)
	}
	return facts
}
