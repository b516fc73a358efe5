// Package hubspot delivers leads to HubSpot as contacts.
// It follows https://developers.hubspot.com/docs/api-reference/latest/crm/using-object-apis.
package hubspot

import (
	"cmp"
	"context"
	"net/http"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/lead"
)

// HubSpot's address, its published limit on the smallest plan, and the most records in one call.
const (
	BaseURL   = "https://api.hubapi.com"
	PerSecond = 10
	BatchSize = 100
)

const defaultVersion = "2026-09"

// Settings are the "hubspot" destination of a pipeline file.
type Settings struct {
	crm.Settings `yaml:",inline"`

	APIVersion string `yaml:"api_version"`
}

// Config adds to Settings what does not belong in a file.
type Config struct {
	Settings
	BaseURL string
	Token   string
	Gate    *remote.Gate
	Journal crm.Journal
}

var contactFields = map[string]string{
	"firstname":          "lead.first_name",
	"lastname":           "lead.last_name",
	"jobtitle":           "lead.title",
	"phone":              "lead.phone",
	"company":            "lead.company ?? company.name",
	"website":            "company.domain",
	"industry":           "company.industry",
	"numemployees":       "company.employees",
	"leadline_employees": "company.employees",
	"leadline_country":   "company.country",
	"leadline_score":     "score",
	"leadline_tier":      "tier",
	"leadline_summary":   "summary",
	"leadline_reasons":   "reasons",
	"leadline_status":    "status",
	"leadline_source":    "lead.source",
}

// Client is a crm.Keeper.
type Client struct {
	contacts *objects
	sync     *crm.Sync
}

// New checks the mapping and returns a client.
func New(c Config) (*Client, error) {
	a := &api{version: cmp.Or(c.APIVersion, defaultVersion)}
	a.http = &remote.Client{
		Gate:     cmp.Or(c.Gate, remote.Gates{}.New("hubspot", PerSecond)),
		BaseURL:  cmp.Or(c.BaseURL, BaseURL),
		Header:   http.Header{"Authorization": {"Bearer " + c.Token}},
		Secrets:  []string{c.Token},
		KeyHint:  "HUBSPOT_TOKEN and its scopes",
		Classify: a.classify,
	}
	contacts, err := newObjects(a, "contacts", "email", contactFields, c.Fields)
	if err != nil {
		return nil, err
	}
	return &Client{contacts: contacts, sync: &crm.Sync{Name: "hubspot/contacts", Store: contacts, Journal: c.Journal}}, nil
}

// Deliver implements crm.Destination.
func (c *Client) Deliver(ctx context.Context, deliveries []crm.Delivery) []error {
	if err := c.contacts.schema.prepare(ctx); err != nil {
		return crm.Repeat(err, len(deliveries))
	}
	return crm.Errors(c.sync.Deliver(ctx, deliveries))
}

// Check implements crm.Destination.
func (c *Client) Check(ctx context.Context) ([]string, error) { return c.contacts.schema.check(ctx) }

// Facts implements crm.Destination.
func (c *Client) Facts() []lead.Fact { return c.contacts.mapping.Facts() }

// Syncs implements crm.Keeper.
func (c *Client) Syncs() []*crm.Sync { return []*crm.Sync{c.sync} }
