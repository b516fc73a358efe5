package app

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/enrich/apollo"
	"github.com/leadline/leadline/enrich/pdl"
	"github.com/leadline/leadline/enrich/table"
	"github.com/leadline/leadline/enrich/website"
	"github.com/leadline/leadline/lead"
	"github.com/leadline/leadline/rule"
)

// Sources are the keys of a pipeline file that say where facts come from.
type Sources struct {
	Providers []string `yaml:"providers"`
	Table     string   `yaml:"table"`
	// Person turns on the look-up of people.
	Person *Person `yaml:"person"`
}

// Person is the section of that name in a pipeline file.
type Person struct {
	When string `yaml:"when"`
}

// wireSources gives the pipeline its providers. facts are those that the pipeline file reads.
func (a *App) wireSources(facts []lead.Fact) error {
	if a.Config.Person == nil {
		return a.wireProviders(facts)
	}
	errPerson := a.wirePerson()
	if errPerson != nil {
		errPerson = fmt.Errorf("person: %w", errPerson)
	}
	return errors.Join(errPerson, a.wireProviders(slices.Concat(facts, a.Pipeline.PeopleWhen.Facts())))
}

func (a *App) wirePerson() (err error) {
	if a.Pipeline.PeopleWhen, err = rule.CompileCondition(a.Config.Person.When); err != nil {
		return err
	}
	for _, f := range a.Pipeline.PeopleWhen.Facts() {
		if !strings.Contains(f.Name, ".") && f.Name != "status" || f.Name == "lead.seniority" {
			return fmt.Errorf("when cannot use %s, which is worked out after the look-up", f.Name)
		}
	}
	client, err := a.apollo("apollo (person)", nil)
	if err == nil {
		a.Pipeline.People = client.People()
	}
	return err
}

func (a *App) wireProviders(facts []lead.Fact) error {
	names := a.providerNames()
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
		a.Pipeline.Providers = append(a.Pipeline.Providers, provider)
	}
	return errors.Join(errs...)
}

func (a *App) providerNames() (names []string) {
	if a.Config.Providers != nil {
		return a.Config.Providers
	}
	if a.Config.Table != "" {
		names = append(names, "table")
	}
	if a.Env.Has("APOLLO_API_KEY") {
		names = append(names, "apollo")
	}
	return append(names, "website")
}

func (a *App) provider(name string, facts []lead.Fact) (enrich.Provider, error) {
	switch name {
	case "apollo":
		return a.apollo(name, facts)
	case "pdl":
		key, err := a.Env.Require("PDL_API_KEY")
		if err != nil {
			return nil, err
		}
		client := pdl.New(pdl.Config{BaseURL: a.Env.PDLURL, Key: key, Gate: a.gate(name)})
		a.check(name, client.Check)
		return client, nil
	case "table":
		if a.Config.Table == "" {
			return nil, errors.New(`name its file with "table:" in the pipeline file`)
		}
		return table.Open(a.Config.Resolve(a.Config.Table))
	case "website":
		return website.New(website.Config{Gate: a.gate(name)}), nil
	}
	return nil, errors.New("there is no such provider; there are apollo, pdl, table and website")
}

func (a *App) apollo(check string, facts []lead.Fact) (*apollo.Client, error) {
	key, err := a.Env.Require("APOLLO_API_KEY")
	if err != nil {
		return nil, err
	}
	client := apollo.New(apollo.Config{BaseURL: a.Env.ApolloURL, Key: key, Gate: a.gate("apollo"), Facts: facts})
	a.check(check, client.Check)
	return client, nil
}
