package app

import (
	"errors"
	"fmt"
	"slices"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/enrich/apollo"
	"github.com/leadline/leadline/enrich/table"
	"github.com/leadline/leadline/lead"
)

// Sources are the keys of a pipeline file that say where facts come from.
type Sources struct {
	Providers []string `yaml:"providers"`
	Table     string   `yaml:"table"`
}

// wireSources gives the pipeline its providers. facts are those that the pipeline file reads.
func (a *App) wireSources(facts []lead.Fact) (err error) {
	a.Pipeline.Providers, err = a.providers(facts)
	return err
}

func (a *App) providers(facts []lead.Fact) ([]enrich.Provider, error) {
	names := a.Config.Providers
	if names == nil {
		names = a.defaultProviders()
	}
	var providers []enrich.Provider
	var errs []error
	for i, name := range names {
		provider, err := a.provider(name, facts)
		if slices.Contains(names[:i], name) {
			err = errors.New("is listed twice")
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("provider %s: %w", name, err))
			continue
		}
		providers = append(providers, provider)
	}
	return providers, errors.Join(errs...)
}

func (a *App) defaultProviders() (names []string) {
	if a.Config.Table != "" {
		names = append(names, "table")
	}
	if a.Env.Has("APOLLO_API_KEY") {
		names = append(names, "apollo")
	}
	return names
}

func (a *App) provider(name string, facts []lead.Fact) (enrich.Provider, error) {
	switch name {
	case "apollo":
		key, err := a.Env.Require("APOLLO_API_KEY")
		if err != nil {
			return nil, err
		}
		client := apollo.New(apollo.Config{BaseURL: a.Env.ApolloURL, Key: key, Gate: a.gate(name, apollo.PerSecond), Facts: facts})
		a.check(name, client.Check)
		return client, nil
	case "table":
		if a.Config.Table == "" {
			return nil, errors.New(`name its file with "table:" in the pipeline file`)
		}
		return table.Open(a.Config.Resolve(a.Config.Table))
	}
	return nil, errors.New("there is no such provider; there are apollo and table")
}
