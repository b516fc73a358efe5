package hubspot

import (
	"cmp"
	"context"
	"slices"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/lead"
)

const (
	// companyKey is a unique property of ours. HubSpot lets companies share a domain and its
	// search lags, so only this makes it refuse a second create, from whichever worker.
	companyKey = ownPrefix + "domain"

	searchesPerSecond = 5
	// A search takes 100 values and 3,000 characters, and each domain is asked for in two spellings.
	searchDomains, searchBytes = 50, 2600
)

var companyFields = map[string]string{
	companyKey:              "company.domain",
	"domain":                "company.domain",
	"name":                  "company.name ?? lead.company",
	"description":           "summary",
	"industry":              "company.industry",
	"numberofemployees":     "company.employees",
	"country":               "company.country",
	"city":                  "company.city",
	"founded_year":          "company.founded",
	"linkedin_company_page": "company.linkedin",
}

// companies is a crm.Store by domain. It adopts a company that others made, and marks it with companyKey.
type companies struct {
	*objects
	// employers, if set, returns the ids of the companies that the leads at some domains are linked to already.
	employers func(ctx context.Context, domains []string) ([]string, error)
}

// Find implements crm.Store.
func (c companies) Find(ctx context.Context, domains []string) (map[string]crm.Remote, error) {
	return c.FindFields(ctx, domains, c.mapping.Names())
}

// FindFields implements crm.FieldFinder.
func (c companies) FindFields(ctx context.Context, domains, fields []string) (map[string]crm.Remote, error) {
	found, err := c.objects.FindFields(ctx, domains, fields)
	if err != nil {
		return nil, err
	}
	unmarked := slices.DeleteFunc(slices.Clone(domains), func(domain string) bool { return found[domain].ID != "" })
	candidates, err := c.candidates(ctx, unmarked)
	if err != nil {
		return nil, err
	}
	// The values are read by id, because those in the search index can be old.
	records, err := c.read(ctx, "", candidates, slices.Concat(fields, []string{"domain", companyKey}))
	// Of duplicates that were there before us, every worker picks the oldest.
	slices.SortFunc(records, func(a, b object) int { return cmp.Or(len(a.ID)-len(b.ID), cmp.Compare(a.ID, b.ID)) })
	for _, obj := range records {
		if domain := lead.Domain(obj.Properties["domain"]); found[domain].ID == "" && slices.Contains(unmarked, domain) {
			found[domain] = obj.remote()
		}
	}
	return found, err
}

// candidates returns the ids of companies that may have these domains. A company that
// HubSpot has just made for a contact is not in the search yet, but is linked to the contact.
func (c companies) candidates(ctx context.Context, domains []string) ([]string, error) {
	ids, err := c.search(ctx, domains)
	if err == nil && len(domains) > 0 && c.employers != nil {
		var linked []string
		linked, err = c.employers(ctx, domains)
		ids = append(ids, linked...)
	}
	return slices.Compact(slices.Sorted(slices.Values(ids))), err
}

type searchRequest struct {
	FilterGroups []filterGroup `json:"filterGroups"`
	Properties   []string      `json:"properties"`
	Limit        int           `json:"limit"`
	After        string        `json:"after,omitempty"`
}

type filterGroup struct {
	Filters []filter `json:"filters"`
}

type filter struct {
	Property string   `json:"propertyName"`
	Operator string   `json:"operator"`
	Values   []string `json:"values"`
}

func (c companies) search(ctx context.Context, domains []string) (ids []string, err error) {
	for _, values := range spellings(domains) {
		request := searchRequest{FilterGroups: []filterGroup{{[]filter{{"domain", "IN", values}}}}, Properties: []string{"domain"}, Limit: 200}
		for more := true; more; more = request.After != "" {
			var reply page
			if err := c.api.search(ctx, c.kind, request, &reply); err != nil {
				return nil, err
			}
			for _, obj := range reply.Results {
				ids = append(ids, obj.ID)
			}
			request.After = reply.Paging.Next.After
		}
	}
	return ids, nil
}

// spellings returns the values of as few searches as will hold the domains.
func spellings(domains []string) (searches [][]string) {
	size := 0
	for _, domain := range domains {
		last, more := len(searches)-1, 2*len(domain)+len(`"","www.",`)
		if size += more; last < 0 || len(searches[last]) == 2*searchDomains || size > searchBytes {
			searches, last, size = append(searches, nil), last+1, more
		}
		searches[last] = append(searches[last], domain, "www."+domain)
	}
	return searches
}
