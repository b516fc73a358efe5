// Package apollo finds companies and people through Apollo.
// It follows https://docs.apollo.io/reference/organization-enrichment.
package apollo

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"net/url"
	"slices"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/lead"
)

// Apollo's address, and its published limit for each endpoint on paid plans.
const (
	BaseURL   = "https://api.apollo.io/api/v1"
	PerSecond = 16
)

const (
	name     = "apollo"
	bulkSize = 10
)

// Config sets up a Client. Only Key is required.
type Config struct {
	BaseURL string
	Key     string
	// Gate sets the rate of each endpoint.
	Gate *remote.Gate
	// Facts are those that the pipeline's rules and mappings read.
	// Some come only from the single call, which is then used for lists too.
	Facts []lead.Fact
}

// Client is an enrich.Provider.
type Client struct {
	// Apollo grants and limits each endpoint separately, so a refusal from one does not stop the others.
	single, bulk, people *remote.Client
	detailed             bool
}

// New returns a client.
func New(c Config) *Client {
	gate := cmp.Or(c.Gate, remote.Gates{}.New(name, PerSecond))
	endpoint := func(branch string) *remote.Client {
		gate := gate.Branch(branch, math.Inf(1))
		return &remote.Client{
			Gate:    gate,
			BaseURL: cmp.Or(c.BaseURL, BaseURL),
			Header:  http.Header{"X-Api-Key": {c.Key}},
			Secrets: []string{c.Key},
			KeyHint: "APOLLO_API_KEY and its endpoint permissions",
			Classify: func(r *remote.Reply) error {
				if branch != "bulk" { // which no demo request uses
					reserve(gate, r)
				}
				return classify(r)
			},
		}
	}
	singleOnly := []string{"company.revenue", "company.funding", "company.funding_stage", "company.technologies"}
	return &Client{
		single: endpoint("single"), bulk: endpoint("bulk"), people: endpoint("people"),
		detailed: slices.ContainsFunc(c.Facts, func(f lead.Fact) bool { return slices.Contains(singleOnly, f.Name) }),
	}
}

// Terms implements enrich.Provider.
func (c *Client) Terms() enrich.Terms {
	terms := enrich.Terms{Name: name, PerCall: bulkSize, Credits: 1, Detailed: c.detailed}
	if c.detailed {
		terms.PerCall = 1
	}
	return terms
}

// Turn implements enrich.Provider.
func (c *Client) Turn(ctx context.Context) (context.Context, error) {
	if c.detailed || remote.IsLive(ctx) {
		return c.single.Gate.Turn(ctx)
	}
	return c.bulk.Gate.Turn(ctx)
}

// Check tries the key on a free call.
func (c *Client) Check(ctx context.Context) error {
	return c.single.JSON(ctx, http.MethodGet, "/users/api_profile", nil, nil)
}

// Companies implements enrich.Provider.
func (c *Client) Companies(ctx context.Context, domains []string) (map[string]enrich.Finding, enrich.Cost, error) {
	orgs, err := c.fetch(ctx, domains)
	if err != nil {
		return nil, enrich.Cost{}, err
	}
	orgs = slices.DeleteFunc(orgs, func(o *organization) bool { return !o.exists() })
	cost := enrich.Cost{Calls: 1, Credits: float64(len(orgs))}

	// A bulk reply keeps no order and echoes no input, so the domain is the only join.
	found := make(map[string]enrich.Finding, len(domains))
	var open []string
	for _, domain := range domains {
		i := slices.IndexFunc(orgs, func(o *organization) bool { return o.PrimaryDomain == domain })
		if i < 0 {
			i = slices.IndexFunc(orgs, func(o *organization) bool { return o.owns(domain) || len(domains) == 1 && o.domain() == "" })
		}
		if i < 0 {
			open = append(open, domain)
			continue
		}
		found[domain] = enrich.Finding{Company: orgs[i].company(), Brief: len(domains) > 1}
		orgs = slices.Delete(orgs, i, i+1)
	}
	// What is left is about other companies. It is never used, so asking again one by one would only pay twice.
	for _, domain := range open {
		switch {
		case len(orgs) == 0:
			found[domain] = enrich.Finding{}
		case len(open) == 1:
			found[domain] = enrich.OtherCompany(orgs[0].domain())
		default:
			found[domain] = enrich.Finding{Note: "not listed under this domain, though the reply held companies that were not asked for"}
		}
	}
	return found, cost, nil
}

func (c *Client) fetch(ctx context.Context, domains []string) ([]*organization, error) {
	var reply struct {
		One  *organization   `json:"organization"`
		Many []*organization `json:"organizations"`
	}
	if len(domains) == 1 {
		err := c.single.Buy(ctx, http.MethodGet, "/organizations/enrich?domain="+url.QueryEscape(domains[0]), nil, &reply)
		return []*organization{reply.One}, err
	}
	type detail struct {
		Domain string `json:"domain"`
	}
	details := make([]detail, len(domains))
	for i, domain := range domains {
		details[i].Domain = domain
	}
	err := c.bulk.Buy(ctx, http.MethodPost, "/organizations/bulk_enrich", map[string][]detail{"details": details}, &reply)
	return reply.Many, err
}
