// Package salesforce delivers a lead to the person's Contact or open Lead, or else as a new Lead.
// It follows https://developer.salesforce.com/docs/platform/api-rest/guide.
package salesforce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/lead"
)

// Salesforce limits calls by the day, not by the second. BatchSize is the most records in one call.
const (
	PerSecond = 0
	BatchSize = 200
)

const (
	defaultVersion = "67.0"
	defaultShare   = 0.8
)

// Settings are the "salesforce" destination of a pipeline file. Fields are a Lead's.
type Settings struct {
	crm.Settings `yaml:",inline"`

	ContactFields map[string]string `yaml:"contact_fields"`
	APIVersion    string            `yaml:"api_version"`
	// APIShare is how much of the org's daily calls may be used up, by anyone, before lists wait.
	APIShare float64 `yaml:"api_share"`
}

// Config adds to Settings what does not belong in a file.
type Config struct {
	Settings
	// URL is the org's My Domain address.
	URL                    string
	ClientID, ClientSecret string
	Gate                   *remote.Gate
	Journal                crm.Journal
}

var contactFields = map[string]string{
	"FirstName":           "lead.first_name",
	"LastName":            "lead.last_name",
	"Title":               "lead.title",
	"Phone":               "lead.phone",
	"Leadline_Score__c":   "score",
	"Leadline_Tier__c":    "tier",
	"Leadline_Summary__c": "summary",
	"Leadline_Reasons__c": "reasons",
	"Leadline_Status__c":  "status",
}

// leadFields are what a Lead has besides a Contact's.
var leadFields = map[string]string{
	"Company":           "lead.company ?? company.name",
	"Website":           "company.domain",
	"Industry":          "company.industry",
	"NumberOfEmployees": "company.employees",
	"Country":           "company.country",
	"LeadSource":        "lead.source",
	"Description":       "lead.message",
}

// Client is a crm.Keeper and a crm.Linker.
type Client struct {
	url    string
	people *people
	sync   *crm.Sync
}

var version = regexp.MustCompile(`^v?(\d+)(\.0)?$`)

// New checks the settings and returns a client.
func New(c Config) (*Client, error) {
	var errs []error
	number := version.FindStringSubmatch(cmp.Or(c.APIVersion, defaultVersion))
	if number == nil {
		errs = append(errs, fmt.Errorf("api_version must look like %q", defaultVersion))
	}
	if !(c.APIShare >= 0 && c.APIShare <= 1) {
		errs = append(errs, errors.New("api_share must be between 0 and 1"))
	}
	defaults := maps.Clone(contactFields)
	maps.Copy(defaults, leadFields)
	leads, errLeads := newObject("Lead", defaults, c.Fields)
	contacts, errContacts := newObject("Contact", contactFields, c.ContactFields)
	if err := errors.Join(append(errs, errLeads, errContacts)...); err != nil {
		return nil, err
	}
	c.URL = strings.TrimRight(c.URL, "/")
	p := &people{api: newAPI(c, number[1]), leads: leads, contacts: contacts}
	return &Client{url: c.URL, people: p, sync: &crm.Sync{Name: "salesforce/people", Store: p, Journal: c.Journal}}, nil
}

// Deliver implements crm.Destination.
func (c *Client) Deliver(ctx context.Context, deliveries []crm.Delivery) []error {
	if err := c.people.api.withinShare(ctx); err != nil {
		return crm.Repeat(err, len(deliveries))
	}
	return crm.Errors(c.sync.Deliver(ctx, deliveries))
}

// Check implements crm.Destination.
func (c *Client) Check(ctx context.Context) ([]string, error) {
	p := c.people
	if err := p.describe(ctx); err != nil {
		return nil, err
	}
	leadAdvice, errLeads := p.leads.check()
	contactAdvice, errContacts := p.contacts.check()
	var errCreate error
	if !p.leads.schema.Load().Createable {
		errCreate = errors.New("the integration user may not create a Lead; grant it in their permission set")
	}
	return slices.Concat(leadAdvice, contactAdvice), errors.Join(errCreate, errLeads, errContacts)
}

// Facts implements crm.Destination.
func (c *Client) Facts() []lead.Fact {
	return slices.Concat(c.people.leads.mapping.Facts(), c.people.contacts.mapping.Facts())
}

// Syncs implements crm.Keeper.
func (c *Client) Syncs() []*crm.Sync { return []*crm.Sync{c.sync} }

// Link implements crm.Linker.
func (c *Client) Link(id string) crm.Link {
	return crm.Link{Label: "Salesforce", URL: c.url + "/" + id}
}
