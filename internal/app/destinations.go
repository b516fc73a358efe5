package app

import (
	"errors"
	"fmt"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/crm/hubspot"
	"github.com/leadline/leadline/rule"
	"github.com/leadline/leadline/worker"
)

// Destinations is the section of that name in a pipeline file.
type Destinations struct {
	HubSpot hubspot.Settings `yaml:"hubspot"`

	// Named lists those that the file names. Only they are written to.
	Named []string `yaml:"-"`
}

func (a *App) routes() ([]worker.Route, error) {
	var routes []worker.Route
	var errs []error
	for _, name := range a.Config.Destinations.Named {
		route, settings, err := a.route(name)
		when, errWhen := rule.CompileCondition(settings.When)
		if err = errors.Join(err, errWhen); err != nil {
			errs = append(errs, fmt.Errorf("destination %s: %w", name, err))
			continue
		}
		route.Name, route.When = name, when
		routes, a.Checks = append(routes, route), append(a.Checks, Check{name, route.Destination.Check})
	}
	return routes, errors.Join(errs...)
}

func (a *App) route(name string) (worker.Route, crm.Settings, error) {
	switch d := a.Config.Destinations; name {
	case "hubspot":
		token, errToken := a.Env.Require("HUBSPOT_TOKEN")
		client, err := hubspot.New(hubspot.Config{
			Settings: d.HubSpot, BaseURL: a.Env.HubSpotURL, Token: token, Gate: a.gate(name, hubspot.PerSecond), Journal: a.Ledger,
		})
		return worker.Route{Destination: client, BatchSize: hubspot.BatchSize}, d.HubSpot.Settings, errors.Join(errToken, err)
	}
	return worker.Route{}, crm.Settings{}, errors.New("there is no such destination")
}
