package salesforce

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/leadline/leadline/crm"
)

// object is Lead or Contact: what we would write to it, and what the org allows.
type object struct {
	name    string
	mapping crm.Mapping
	schema  atomic.Pointer[schema]
}

// schema is an object as the integration user sees it.
type schema struct {
	Createable bool    `json:"createable"`
	Updateable bool    `json:"updateable"`
	Fields     []field `json:"fields"`

	byName map[string]field
	// mapping is the object's, less the default fields that this org lacks.
	mapping crm.Mapping
}

func newObject(name string, defaults, fields map[string]string) (*object, error) {
	mapping, err := crm.NewMapping(defaults, fields)
	for _, reserved := range []string{"Id", "Email", "OwnerId"} {
		if fields[reserved] != "" {
			err = errors.Join(err, fmt.Errorf("%s cannot be mapped: Leadline never changes it", reserved))
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &object{name: name, mapping: mapping}, nil
}

func (o *object) learn(s *schema) {
	s.byName = make(map[string]field, len(s.Fields))
	for _, f := range s.Fields {
		s.byName[f.Name] = f
	}
	s.mapping = slices.DeleteFunc(slices.Clone(o.mapping), func(f crm.Field) bool { return !f.Custom && !s.has(f.Name) })
	o.schema.Store(s)
}

func (s *schema) has(name string) bool {
	_, ok := s.byName[name]
	return ok
}

func (s *schema) writable(name string, create bool) (field, error) {
	f, ok := s.byName[name]
	switch {
	case !ok:
		for other := range maps.Keys(s.byName) {
			if strings.EqualFold(other, name) || strings.EqualFold(other, name+"__c") {
				return f, fmt.Errorf("the org spells it %s", other)
			}
		}
		return f, errors.New("the org has no such field, or hides it from the integration user")
	case create && !f.Createable || !create && !f.Updateable:
		return f, errors.New("the integration user may not edit the field")
	}
	return f, nil
}

func (s *schema) fit(name, value string, create bool) (string, error) {
	f, err := s.writable(name, create)
	if err != nil {
		return "", err
	}
	// With state and country picklists, Country takes only the names that CountryCode lists.
	if codes := s.byName[name+"Code"].Options; len(codes) > 0 {
		code, err := crm.Choose(codes, value)
		if err != nil {
			return "", err
		}
		return codes[slices.IndexFunc(codes, func(o crm.Option) bool { return o.Value == code })].Label, nil
	}
	return f.fit(value)
}

func (o *object) check() (advice []string, err error) {
	s := o.schema.Load()
	var errs []error
	if !s.Updateable {
		errs = append(errs, fmt.Errorf("the integration user may not edit a %s; grant it in their permission set", o.name))
	}
	var toAdd []string
	for _, f := range o.mapping {
		switch _, err := s.writable(f.Name, false); {
		case err == nil, !s.Updateable && s.has(f.Name):
		case f.Custom:
			errs = append(errs, fmt.Errorf("%s of %s: %w; correct it there or in the pipeline file", f.Name, o.name, err))
		case !s.has(f.Name) && strings.HasSuffix(f.Name, "__c"):
			toAdd = append(toAdd, f.Name+" ("+fieldType(f)+")")
		default:
			advice = append(advice, fmt.Sprintf("%s of %s is left out: %v", f.Name, o.name, err))
		}
	}
	if len(toAdd) > 0 {
		advice = append(advice, fmt.Sprintf("these are left out until an admin adds them to %s and lets the integration user edit them: %s", o.name, strings.Join(toAdd, ", ")))
	}
	return advice, errors.Join(errs...)
}

// fieldType names the type to pick in Setup.
func fieldType(f crm.Field) string {
	switch fact, _ := f.Expr.Fact(); {
	case f.Expr.Numeric():
		return "Number"
	case fact.Name == "summary" || fact.Name == "reasons":
		return "Text Area (Long)"
	}
	return "Text"
}
