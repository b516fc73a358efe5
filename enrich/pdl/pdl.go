// Package pdl finds companies through People Data Labs.
// It follows https://docs.peopledatalabs.com/docs/reference-company-enrichment-api.
package pdl

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/remote"
)

// The vendor's address, and its published limit on paid plans.
const (
	BaseURL   = "https://api.peopledatalabs.com/v5"
	PerSecond = 16
)

const (
	name     = "pdl"
	bulkSize = 100
)

// Config sets up a Client. Only Key is required.
type Config struct {
	BaseURL string
	Key     string
	Gate    *remote.Gate
}

// Client is an enrich.Provider.
type Client struct{ http *remote.Client }

// New returns a client.
func New(c Config) *Client {
	return &Client{&remote.Client{
		Gate:     cmp.Or(c.Gate, remote.Gates{}.New(name, PerSecond)),
		BaseURL:  cmp.Or(c.BaseURL, BaseURL),
		Header:   http.Header{"X-Api-Key": {c.Key}},
		Secrets:  []string{c.Key},
		KeyHint:  "PDL_API_KEY",
		Classify: classify,
	}}
}

// Terms implements enrich.Provider.
func (c *Client) Terms() enrich.Terms { return enrich.Terms{Name: name, PerCall: bulkSize, Credits: 1} }

// Turn implements enrich.Provider.
func (c *Client) Turn(ctx context.Context) (context.Context, error) { return c.http.Gate.Turn(ctx) }

// Check tries the key on a request that names no company. Only a key that is accepted gets that refused as bad input.
func (c *Client) Check(ctx context.Context) error {
	if err := c.http.JSON(ctx, http.MethodGet, "/company/enrich", nil, nil); !fault.Is(err, fault.KindBadRow) {
		return err
	}
	return nil
}

// Companies implements enrich.Provider.
func (c *Client) Companies(ctx context.Context, domains []string) (map[string]enrich.Finding, enrich.Cost, error) {
	items, err := c.fetch(ctx, domains)
	if err != nil {
		return nil, enrich.Cost{}, err
	}
	cost := enrich.Cost{Calls: 1}
	var trouble error
	for _, it := range items {
		if it.Status == http.StatusOK {
			cost.Credits++
		}
		trouble = cmp.Or(trouble, it.trouble())
	}
	found := make(map[string]enrich.Finding, len(domains))
	for _, domain := range domains {
		i := slices.IndexFunc(items, func(it item) bool { return it.Metadata.Domain == domain })
		if i < 0 {
			i = slices.IndexFunc(items, func(it item) bool { return it.owns(domain) })
		}
		switch {
		case i >= 0 && items[i].trouble() == nil:
			found[domain] = items[i].finding(domain)
		case trouble == nil:
			found[domain] = enrich.Finding{}
		}
	}
	return found, cost, trouble
}

func (c *Client) fetch(ctx context.Context, domains []string) ([]item, error) {
	if len(domains) == 1 {
		var it item
		err := c.http.Buy(ctx, http.MethodGet, "/company/enrich?website="+url.QueryEscape(domains[0]), nil, &it)
		it.Metadata.Domain = domains[0]
		return []item{it}, err
	}
	type request struct {
		Params struct {
			Website string `json:"website"`
		} `json:"params"`
		Metadata metadata `json:"metadata"`
	}
	requests := make([]request, len(domains))
	for i, domain := range domains {
		requests[i].Params.Website, requests[i].Metadata.Domain = domain, domain
	}
	var items []item
	err := c.http.Buy(ctx, http.MethodPost, "/company/enrich/bulk", map[string][]request{"requests": requests}, &items)
	return items, err
}
