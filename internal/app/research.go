package app

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/leadline/leadline/enrich/lookup"
	"github.com/leadline/leadline/enrich/model"
	"github.com/leadline/leadline/lead"
)

// Research holds the research keys of a pipeline file.
type Research struct {
	Lookups map[string]LookupSettings `yaml:"lookups"`
	Brief   *BriefSettings            `yaml:"brief"`
}

// BriefSettings is the section "brief".
type BriefSettings struct {
	When string `yaml:"when"`
	// Lookups holds the question templates for each lookup.
	Lookups map[string][]string `yaml:"lookups"`
	Wait    Duration            `yaml:"wait"`
}

// BriefFacts lists the facts that the brief reads, so that providers fetch them.
func (r Research) BriefFacts() []lead.Fact {
	if r.Brief == nil {
		return nil
	}
	agenda, _ := lookup.NewAgenda(r.Brief.When, r.Brief.Lookups) // wireResearch reports its mistakes
	return agenda.Facts()
}

// Researcher is what wireResearch builds.
type Researcher struct {
	Lookups lookup.Set

	// A model is built when something first needs it, so that a web search alone needs no model's key.
	picker, writer, embedder func() (*model.Client, error)
}

func (a *App) wireResearch() error {
	var errs []error
	lazy := func(step string, settings *model.Settings, defaultName string) func() (*model.Client, error) {
		build := sync.OnceValues(func() (*model.Client, error) { return a.model(step, settings, defaultName) })
		if settings != nil {
			_, err := build()
			errs = append(errs, err)
		}
		return build
	}
	models := a.Config.Models
	a.picker = lazy("pick", models.Pick, model.DefaultName)
	a.writer = lazy("brief", models.Brief, model.DefaultWriter)
	a.embedder = lazy("embed", models.Embed, model.DefaultEmbedder)
	return errors.Join(append(errs, a.wireLookups(), a.wireBrief())...)
}

func (a *App) wireBrief() error {
	settings := a.Config.Brief
	if settings == nil {
		return nil
	}
	agenda, errAgenda := lookup.NewAgenda(settings.When, settings.Lookups)
	writer, errWriter := a.writer()
	errs := []error{errAgenda, errWriter}
	for _, name := range slices.Sorted(maps.Keys(settings.Lookups)) {
		if _, err := a.Lookups.Get(name); err != nil {
			errs = append(errs, fmt.Errorf("lookups.%s: %w", name, err))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return fmt.Errorf("brief: %w", err)
	}
	a.Pipeline.Briefer = &lookup.Briefer{Agenda: agenda, Lookups: a.Lookups, Writer: writer, Profile: a.Config.Profile, Wait: time.Duration(settings.Wait)}
	return nil
}

// Asker returns what answers `leadline ask`. The App must be wired.
func (a *App) Asker() (lookup.Asker, error) {
	if len(a.Lookups) == 0 {
		return lookup.Asker{}, errors.New(`there is nothing to answer from; add a source under "lookups" in the pipeline file`)
	}
	writer, err := a.writer()
	asker := lookup.Asker{Lookups: a.Lookups, Writer: writer}
	if err == nil && len(a.Lookups) > 1 {
		asker.Picker, err = a.picker()
	}
	return asker, err
}
