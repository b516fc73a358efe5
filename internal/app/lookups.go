package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"time"

	"github.com/leadline/leadline/enrich/lookup"
	"github.com/leadline/leadline/enrich/lookup/airtable"
	"github.com/leadline/leadline/enrich/lookup/folder"
	"github.com/leadline/leadline/enrich/lookup/linkup"
	"github.com/leadline/leadline/enrich/lookup/supabase"
	"github.com/leadline/leadline/internal/remote"
)

// lookupName is what a tool's name and a URL's path both allow.
var lookupName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// LookupSettings is one entry under "lookups".
type LookupSettings struct {
	Kind        string   `yaml:"kind"`
	Description string   `yaml:"description"`
	Keep        Duration `yaml:"keep"`

	Path     string            `yaml:"path"`
	Airtable airtable.Settings `yaml:",inline"`
	Linkup   linkup.Settings   `yaml:",inline"`
	Supabase supabase.Settings `yaml:",inline"`
}

// own returns the settings of the lookup's kind, and refuses those of another.
func (s LookupSettings) own() (any, error) {
	byKind := map[string]any{"airtable": s.Airtable, "folder": s.Path, "linkup": s.Linkup, "supabase": s.Supabase}
	if byKind[s.Kind] == nil {
		return nil, errors.New("its kind must be airtable, folder, linkup or supabase")
	}
	for kind, settings := range byKind {
		if kind != s.Kind && !reflect.ValueOf(settings).IsZero() {
			return nil, fmt.Errorf("it has a key that only the kind %s takes", kind)
		}
	}
	return byKind[s.Kind], nil
}

func (a *App) wireLookups() error {
	// Lookups of one kind share its vendor's rate limit.
	gates := map[string]*remote.Gate{
		"airtable": a.gate("airtable"), "linkup": a.gate("linkup"), "supabase": a.gate("supabase"),
	}
	a.Lookups = lookup.Set{}
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(a.Config.Lookups)) {
		s := a.Config.Lookups[name]
		l := &lookup.Lookup{Name: name, Description: s.Description, Keep: time.Duration(s.Keep)}
		a.Lookups[name] = l
		if err := a.wireLookup(l, s, gates[s.Kind]); err != nil {
			errs = append(errs, fmt.Errorf("lookup %s: %w", name, err))
		}
	}
	return errors.Join(errs...)
}

func (a *App) wireLookup(l *lookup.Lookup, s LookupSettings, gate *remote.Gate) error {
	if !lookupName.MatchString(l.Name) {
		return errors.New("a name is 1 to 64 letters, digits, - and _")
	}
	own, err := s.own()
	if err != nil {
		return err
	}
	basis, err := json.Marshal([]any{s.Kind, own})
	if err != nil {
		return err
	}
	l.Basis = string(basis)
	if l.Source, err = a.lookupSource(s, gate); err != nil {
		return err
	}
	a.Checks = append(a.Checks, Check{"lookup " + l.Name, func(ctx context.Context) ([]string, error) {
		if catalogue, ok := l.Source.(*lookup.Catalogue); ok {
			return nil, catalogue.Check(ctx)
		}
		return []string{"its key was not tried, since a search costs money; try `leadline lookup " + l.Name + " QUESTION`"}, nil
	}})
	return nil
}

func (a *App) lookupSource(s LookupSettings, gate *remote.Gate) (lookup.Source, error) {
	switch s.Kind {
	case "linkup":
		key, errKey := a.Env.Require("LINKUP_API_KEY")
		client, err := linkup.New(linkup.Config{Settings: s.Linkup, BaseURL: a.Env.LinkupURL, Key: key, Gate: gate})
		return client, errors.Join(errKey, err)
	case "supabase":
		address, errURL := a.Env.Require("SUPABASE_URL")
		key, errKey := a.Env.Require("SUPABASE_KEY")
		embedder, errModel := a.embedder()
		client, err := supabase.New(supabase.Config{Settings: s.Supabase, URL: address, Key: key, Gate: gate, Embedder: embedder})
		return client, errors.Join(errURL, errKey, errModel, err)
	}
	shelf, errShelf := a.shelf(s, gate)
	picker, errModel := a.picker()
	if err := errors.Join(errShelf, errModel); err != nil {
		return nil, err
	}
	return lookup.NewCatalogue(shelf, picker), nil
}

func (a *App) shelf(s LookupSettings, gate *remote.Gate) (lookup.Shelf, error) {
	if s.Kind == "folder" {
		if s.Path == "" {
			return nil, errors.New(`name its folder with "path"`)
		}
		return folder.Folder(a.Config.Resolve(s.Path)), nil
	}
	token, errToken := a.Env.Require("AIRTABLE_TOKEN")
	client, err := airtable.New(airtable.Config{Settings: s.Airtable, BaseURL: a.Env.AirtableURL, Token: token, Gate: gate})
	return client, errors.Join(errToken, err)
}
