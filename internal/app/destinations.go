package app

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/crm/hubspot"
	"github.com/leadline/leadline/crm/salesforce"
	"github.com/leadline/leadline/crm/sheets"
	"github.com/leadline/leadline/crm/slack"
	"github.com/leadline/leadline/crm/webhook"
	"github.com/leadline/leadline/rule"
	"github.com/leadline/leadline/worker"
)

// Destinations is the section of that name in a pipeline file.
type Destinations struct {
	HubSpot    hubspot.Settings    `yaml:"hubspot"`
	Salesforce salesforce.Settings `yaml:"salesforce"`
	Sheets     sheets.Settings     `yaml:"sheets"`
	Slack      slack.Settings      `yaml:"slack"`
	Webhook    webhook.Settings    `yaml:"webhook"`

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
			Settings: d.HubSpot, BaseURL: a.Env.HubSpotURL, Token: token, Gate: a.gate(name), Journal: a.Ledger,
		})
		return worker.Route{Destination: client, BatchSize: hubspot.BatchSize}, d.HubSpot.Settings, errors.Join(errToken, err)
	case "salesforce":
		address, errAddress := a.requireURL("SALESFORCE_URL")
		id, errID := a.Env.Require("SALESFORCE_CLIENT_ID")
		secret, errSecret := a.Env.Require("SALESFORCE_CLIENT_SECRET")
		client, err := salesforce.New(salesforce.Config{
			Settings: d.Salesforce, URL: address, ClientID: id, ClientSecret: secret, Gate: a.gate(name), Journal: a.Ledger,
		})
		return worker.Route{Destination: client, BatchSize: salesforce.BatchSize}, d.Salesforce.Settings, errors.Join(errAddress, errID, errSecret, err)
	case "sheets":
		account, errAccount := a.googleAccount()
		client, err := sheets.New(sheets.Config{
			Settings: d.Sheets, BaseURL: a.Env.SheetsURL, Account: account, Gate: a.gate(name), Journal: a.Ledger,
		})
		return worker.Route{Destination: client, BatchSize: sheets.BatchSize, Linger: sheets.Linger, Serial: true}, d.Sheets.Settings, errors.Join(errAccount, err)
	case "slack":
		address, errAddress := a.requireURL("SLACK_WEBHOOK_URL")
		client, err := slack.New(slack.Config{Settings: d.Slack, WebhookURL: address, Gate: a.gate(name)})
		return worker.Route{Destination: client, BatchSize: slack.BatchSize}, d.Slack.Settings, errors.Join(errAddress, err)
	case "webhook":
		errAddress := checkURL("url", d.Webhook.URL)
		if d.Webhook.URL == "" {
			d.Webhook.URL, errAddress = a.requireURL("WEBHOOK_URL")
		}
		secret, errSecret := a.Env.Require("WEBHOOK_SECRET")
		client, err := webhook.New(webhook.Config{Settings: d.Webhook, Secret: secret, Gate: a.gate(name)})
		return worker.Route{Destination: client, BatchSize: webhook.BatchSize}, d.Webhook.Settings, errors.Join(errAddress, errSecret, err)
	}
	return worker.Route{}, crm.Settings{}, errors.New("there is no such destination")
}

// googleAccount takes the path of a key file, as Google's tools do, or the key itself.
func (a *App) googleAccount() (sheets.Account, error) {
	const name = "GOOGLE_APPLICATION_CREDENTIALS"
	value, err := a.Env.Require(name)
	if err != nil {
		return sheets.Account{}, err
	}
	key := []byte(value)
	if !strings.HasPrefix(value, "{") {
		if key, err = os.ReadFile(value); err != nil {
			return sheets.Account{}, fmt.Errorf("read the file in %s: %w", name, errors.Unwrap(err)) // the path may be a mangled key
		}
	}
	account, err := sheets.ParseAccount(key)
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return account, err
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
