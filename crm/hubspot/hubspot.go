// Package hubspot delivers leads to HubSpot as contacts and, if asked, their companies.
// It follows https://developers.hubspot.com/docs/api-reference/latest/crm/using-object-apis.
package hubspot

import (
	"context"
	"errors"
	"fmt"
	"net/url"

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

// Settings are the "hubspot" destination of a pipeline file.
type Settings struct {
	crm.Settings `yaml:",inline"`

	// Companies finds or creates each lead's company, and links the contact to it.
	Companies bool `yaml:"companies"`
	// CompanyFields is Fields for companies.
	CompanyFields map[string]string `yaml:"company_fields"`
	// PortalID is the account's number, for links to records. Without it they are learned from replies.
	PortalID   uint64 `yaml:"portal_id"`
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

// Client is a crm.Keeper and a crm.Linker.
type Client struct {
	contacts, companies      *objects
	contactSync, companySync *crm.Sync
	// inUse holds the contacts, and the companies if they are turned on.
	inUse []*objects
}

// New checks the mappings and returns a client.
func New(c Config) (*Client, error) {
	a := newAPI(c)
	contacts, errContacts := newObjects(a, "contacts", "email", contactFields, c.Fields)
	if c.PortalID != 0 {
		contacts.pages.Store(new(fmt.Sprintf("https://app.hubspot.com/contacts/%d/record/0-1/", c.PortalID)))
	}
	client := &Client{contacts: contacts, inUse: []*objects{contacts}}
	client.contactSync = &crm.Sync{Name: "hubspot/contacts", Store: contacts, Journal: c.Journal}
	return client, errors.Join(errContacts, client.addCompanies(a, c))
}

func (c *Client) addCompanies(a *api, config Config) (err error) {
	_, remapped := config.CompanyFields["domain"]
	switch {
	case !config.Companies && len(config.CompanyFields) > 0:
		return errors.New("company_fields needs companies: true")
	case !config.Companies:
		return nil
	case remapped:
		return errors.New("company_fields.domain cannot be mapped: it identifies the record")
	}
	if c.companies, err = newObjects(a, "companies", companyKey, companyFields, config.CompanyFields); err != nil {
		return fmt.Errorf("company_fields: %w", err)
	}
	c.inUse = append(c.inUse, c.companies)
	c.companySync = &crm.Sync{
		Name: "hubspot/companies", Store: companies{objects: c.companies}, Journal: config.Journal,
		Key: func(r *lead.Record) string { return r.Domain },
	}
	return nil
}

// Deliver implements crm.Destination.
func (c *Client) Deliver(ctx context.Context, deliveries []crm.Delivery) []error {
	for _, o := range c.inUse {
		if err := o.schema.prepare(ctx); err != nil {
			return crm.Repeat(err, len(deliveries))
		}
	}
	if c.companies == nil {
		return crm.Errors(c.contactSync.Deliver(ctx, deliveries))
	}
	p := &placement{objects: c.contacts, client: c, deliveries: deliveries}
	p.company, p.linked, p.absent = map[string]string{}, map[string]bool{}, map[string]bool{}
	return p.deliver(ctx)
}

// Check implements crm.Destination.
func (c *Client) Check(ctx context.Context) (advice []string, err error) {
	for _, o := range c.inUse {
		more, problem := o.schema.check(ctx)
		if advice = append(advice, more...); problem != nil && (err == nil || err.Error() != problem.Error()) {
			err = errors.Join(err, problem)
		}
	}
	return advice, err
}

// Facts implements crm.Destination.
func (c *Client) Facts() (facts []lead.Fact) {
	for _, o := range c.inUse {
		facts = append(facts, o.mapping.Facts()...)
	}
	return facts
}

// Syncs implements crm.Keeper.
func (c *Client) Syncs() []*crm.Sync {
	if c.companies == nil {
		return []*crm.Sync{c.contactSync}
	}
	return []*crm.Sync{c.contactSync, c.companySync}
}

// Link implements crm.Linker.
func (c *Client) Link(contactID string) crm.Link {
	link := crm.Link{Label: "HubSpot"}
	if pages := c.contacts.pages.Load(); pages != nil {
		link.URL = *pages + url.PathEscape(contactID)
	}
	return link
}
