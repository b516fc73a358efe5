package hubspot

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/lead"
)

const (
	// A mapped property with this prefix is ours, and is created when it is missing.
	ownPrefix  = "leadline_"
	group      = "leadline"
	schemaLife = 10 * time.Minute
	maxText    = 65_000
)

type property struct {
	Name      string       `json:"name"`
	Label     string       `json:"label"`
	Group     string       `json:"groupName"`
	Type      string       `json:"type"`
	FieldType string       `json:"fieldType"`
	Unique    bool         `json:"hasUniqueValue,omitempty"`
	Options   []crm.Option `json:"options,omitempty"`
	Metadata  struct {
		ReadOnly bool `json:"readOnlyValue"`
	} `json:"modificationMetadata,omitzero"`
}

// schema holds the account's property definitions for one kind of object.
type schema struct {
	api     *api
	kind    string
	mapping crm.Mapping
	// own defines the mapped properties that are ours to create.
	own map[string]property

	// busy guards updates, and grouped, which is set once our group is known to exist.
	busy    *semaphore.Weighted
	grouped bool
	current atomic.Pointer[definitions]
}

type definitions struct {
	byName map[string]property
	readAt time.Time
}

func newSchema(a *api, kind, key string, mapping crm.Mapping) *schema {
	s := &schema{api: a, kind: kind, mapping: mapping, own: map[string]property{}, busy: semaphore.NewWeighted(1)}
	for _, f := range mapping {
		if strings.HasPrefix(f.Name, ownPrefix) {
			p := define(f)
			p.Unique = f.Name == key
			s.own[f.Name] = p
		}
	}
	return s
}

// define picks a property's type from the fact that fills it.
func define(f crm.Field) property {
	p := property{Name: f.Name, Label: "Leadline " + strings.ReplaceAll(f.Name[len(ownPrefix):], "_", " "), Group: group, Type: "string", FieldType: "text"}
	fact, ok := f.Expr.Fact()
	if !ok {
		return p
	}
	switch fact.Zero.(type) {
	case int, float64:
		p.Type, p.FieldType = "number", "number"
	}
	switch fact.Name {
	case "summary", "reasons", "notes", "brief", "lead.message":
		p.FieldType = "textarea"
	case "tier":
		p.Type, p.FieldType = "enumeration", "select"
		for _, tier := range lead.Tiers() {
			p.Options = append(p.Options, crm.Option{Value: string(tier), Label: strings.ToUpper(string(tier[:1])) + string(tier[1:])})
		}
	}
	return p
}

// load returns the definitions, and reads them when they are old.
func (s *schema) load(ctx context.Context) (map[string]property, error) {
	return s.update(ctx, false)
}

// prepare also creates our own properties.
func (s *schema) prepare(ctx context.Context) error {
	_, err := s.update(ctx, true)
	return err
}

func (s *schema) update(ctx context.Context, create bool) (map[string]property, error) {
	if err := s.busy.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.busy.Release(1)
	d := s.current.Load()
	if d == nil || time.Since(d.readAt) > schemaLife {
		var reply struct {
			Results []property `json:"results"`
		}
		if err := s.api.http.JSON(ctx, http.MethodGet, s.api.path("properties", s.kind), nil, &reply); err != nil {
			return nil, s.setup(err)
		}
		if len(reply.Results) == 0 {
			return nil, fault.TryAgain("hubspot listed no properties for %s", s.kind)
		}
		d = &definitions{byName: map[string]property{}, readAt: time.Now()}
		for _, p := range reply.Results {
			if d.byName[p.Name] = p; s.own[p.Name].Unique && !p.Unique {
				return nil, fault.NeedsPerson(s.api.http.Gate.Vendor, "the property %s of %s does not require unique values; delete it, and the next delivery creates it anew", p.Name, s.kind)
			}
		}
		s.current.Store(d)
	}
	missing := s.missing(d.byName)
	if !create || len(missing) == 0 {
		return d.byName, nil
	}
	if !s.grouped {
		if err := s.create(ctx, "/groups", map[string]string{"name": group, "label": "Leadline"}); err != nil {
			return nil, err
		}
		s.grouped = true
	}
	for _, name := range missing {
		if err := s.create(ctx, "", s.own[name]); err != nil {
			return nil, err
		}
		d = &definitions{byName: maps.Clone(d.byName), readAt: d.readAt}
		d.byName[name] = s.own[name]
		s.current.Store(d)
	}
	return d.byName, nil
}

func (s *schema) missing(existing map[string]property) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.own)), func(name string) bool { _, ok := existing[name]; return ok })
}

func (s *schema) create(ctx context.Context, suffix string, definition any) error {
	err := s.api.http.JSON(ctx, http.MethodPost, s.api.path("properties", s.kind+suffix), definition, nil)
	if _, status := problemIn(err); status == http.StatusConflict {
		return nil
	}
	return s.setup(err)
}

// setup keeps a refusal that is about the account from failing leads.
func (s *schema) setup(err error) error {
	if fault.Is(err, fault.KindBadRow) {
		return fault.NeedsPerson(s.api.http.Gate.Vendor, "could not set up the properties of %s: %v", s.kind, err)
	}
	return err
}

func (s *schema) check(ctx context.Context) (advice []string, err error) {
	existing, err := s.load(ctx)
	if err != nil {
		return nil, err
	}
	if missing := s.missing(existing); len(missing) > 0 {
		advice = append(advice, fmt.Sprintf("the first delivery creates these properties of %s: %s", s.kind, strings.Join(missing, ", ")))
	}
	var errs []error
	for _, f := range s.mapping {
		if _, err := s.writable(f.Name); err != nil && f.Custom {
			errs = append(errs, fmt.Errorf("%s of %s: %w; correct it in the pipeline file", f.Name, s.kind, err))
		} else if err != nil {
			advice = append(advice, fmt.Sprintf("%s of %s is left out: %v", f.Name, s.kind, err))
		}
	}
	return advice, errors.Join(errs...)
}

func (s *schema) writable(name string) (property, error) {
	p, ok := s.current.Load().byName[name]
	if !ok {
		p, ok = s.own[name]
	}
	switch {
	case !ok:
		return p, errors.New("the account has no such property")
	case p.Metadata.ReadOnly:
		return p, errors.New("the property is read-only")
	}
	return p, nil
}

func (s *schema) fit(name, value string) (string, error) {
	p, err := s.writable(name)
	if err != nil {
		return "", err
	}
	switch p.Type {
	case "number":
		return crm.Number(value)
	case "enumeration":
		if len(p.Options) > 0 { // owners and the like keep their options elsewhere
			return crm.Choose(p.Options, value)
		}
	case "bool":
		if b, err := strconv.ParseBool(value); err == nil {
			return strconv.FormatBool(b), nil
		}
		return "", fmt.Errorf("%q is neither true nor false", lead.Clip(value, 60))
	}
	return lead.Clip(value, maxText), nil
}
