package app

import (
	"errors"
	"fmt"
	"net/url"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/crm/hubspot"
	"github.com/leadline/leadline/crm/slack"
	"github.com/leadline/leadline/rule"
	"github.com/leadline/leadline/worker"
)

// Destinations is the section of that name in a pipeline file.
type Destinations struct {
	HubSpot hubspot.Settings `yaml:"hubspot"`
	Slack   slack.Settings   `yaml:"slack"`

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
	case "slack":
		address, errAddress := a.requireURL("SLACK_WEBHOOK_URL")
		client, err := slack.New(slack.Config{Settings: d.Slack, WebhookURL: address, Gate: a.gate(name, slack.PerSecond)})
		return worker.Route{Destination: client, BatchSize: slack.BatchSize}, d.Slack.Settings, errors.Join(errAddress, err)
	}
	return worker.Route{}, crm.Settings{}, errors.New("there is no such destination")
}

func (a *App) requireURL(name string) (string, error) {
	address, err := a.Env.Require(name)
	if err != nil {
		return "", err
	}
	return address, checkURL(name, address)
}

// checkURL does not quote the address, which can be a secret.
func checkURL(setting, address string) error {
	if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return fmt.Errorf("%s must be a whole address, starting with https://", setting)
	}
	return nil
}
