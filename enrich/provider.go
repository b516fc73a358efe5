package enrich

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/leadline/leadline/lead"
)

// Provider finds the companies behind domains. Calls may be concurrent.
type Provider interface {
	Terms() Terms
	// Turn waits until the provider's rate limit allows the next call of Companies.
	Turn(ctx context.Context) (context.Context, error)
	// Companies answers for up to Terms.PerCall domains. A miss is an answer, and is
	// cached. With an error it returns the answers that it has paid for so far.
	// A domain that it leaves out without an error is asked again.
	Companies(ctx context.Context, domains []string) (map[string]Finding, Cost, error)
}

// Terms describe how a provider is called and what it charges.
type Terms struct {
	Name    string
	PerCall int
	// Credits is the most that one domain costs.
	Credits float64
	// Local providers read the user's own data, so their answers are not cached.
	Local bool
	// Detailed is set when the pipeline needs findings that are not Brief.
	Detailed bool
}

// Finding is a provider's answer for one domain.
type Finding struct {
	// Company is nil for a miss.
	Company *lead.Company `json:"company,omitempty"`
	// Note explains a miss that is more than "not listed".
	Note string `json:"note,omitempty"`
	// Keep, if set, shortens the time for which the answer is reused.
	Keep time.Duration `json:"keep,omitempty"`
	// Brief marks a reply from a route that leaves out some facts.
	Brief bool `json:"brief,omitempty"`
}

// OtherCompany is the finding for a reply about another domain than the one asked for.
// Its facts would land on the wrong people, so it is a miss with a note.
func OtherCompany(domain string) Finding {
	return Finding{Note: "answered with another company (" + lead.Clip(domain, 100) + "), which was not used"}
}

// SharedSite reports whether a domain hosts the pages of many, so that a link to it does not name a company.
func SharedSite(domain string) bool { return sharedSites[domain] }

// findCompanies runs the waterfall. A provider that fails stops it for that domain: a pause is not a miss.
func (p *Pipeline) findCompanies(ctx context.Context, results []*Result, opts Options) {
	colleagues := map[string][]*Result{}
	var open []string
	for _, r := range results {
		if r.Record.Status = lead.NotFound; r.Record.Domain == "" {
			r.Record.Status = lead.PersonalEmail
			continue
		}
		if colleagues[r.Record.Domain] == nil {
			open = append(open, r.Record.Domain)
		}
		colleagues[r.Record.Domain] = append(colleagues[r.Record.Domain], r)
	}
	for _, provider := range p.Providers {
		if len(open) == 0 {
			return
		}
		found := p.ask(ctx, provider, open, opts)
		open = slices.DeleteFunc(open, func(domain string) bool {
			answer := found[domain]
			for _, r := range colleagues[domain] {
				r.Err = answer.Err
				offer(&r.Record, answer.Value.Company)
				if answer.Value.Note != "" {
					r.Record.Notes = append(r.Record.Notes, provider.Terms().Name+": "+answer.Value.Note)
				}
			}
			return answer.Err != nil || !colleagues[domain][0].Record.Company.Thin()
		})
	}
}

// offer gives a record its company. The first facts stay, unless they are thin and these are not.
func offer(r *lead.Record, company *lead.Company) {
	if company != nil && (r.Status != lead.Enriched || r.Company.Thin() && !company.Thin()) {
		r.Status, r.Company = lead.Enriched, *company
	}
}

// ask returns one provider's answers by domain.
func (p *Pipeline) ask(ctx context.Context, provider Provider, domains []string, opts Options) map[string]Bought[Finding] {
	terms := provider.Terms()
	if terms.Local {
		opts.Cache = &MemoryCache{}
	}
	keys := make([]string, len(domains))
	for i, domain := range domains {
		keys[i] = companyKey(terms.Name, domain)
	}
	found := make(map[string]Bought[Finding], len(domains))
	for key, bought := range p.companies(provider, opts).Get(ctx, opts.Cache, keys) {
		found[domainOf(key)] = bought
	}
	return found
}

func (p *Pipeline) companies(provider Provider, opts Options) Purchase[Finding] {
	terms := provider.Terms()
	return Purchase[Finding]{
		Account: Account{Vendor: terms.Name, Step: "company"},
		PerCall: terms.PerCall,
		Most:    func(string) Cost { return Cost{Credits: terms.Credits} },
		Turn:    provider.Turn,
		Usable: func(_ string, f Finding, savedAt time.Time) bool {
			keep := p.keep(f.Company != nil && !f.Company.Thin())
			return opts.fresh(savedAt, min(keep, cmp.Or(f.Keep, keep))) && (!f.Brief || !terms.Detailed)
		},
		Buy: func(ctx context.Context, keys []string, stale map[string]Finding) (map[string]Finding, Cost, error) {
			domains := make([]string, len(keys))
			for i, key := range keys {
				domains[i] = domainOf(key)
			}
			findings, cost, err := provider.Companies(ctx, domains)
			values := make(map[string]Finding, len(findings))
			for domain, f := range findings {
				key := companyKey(terms.Name, domain)
				if f.Company != nil {
					company := *f.Company
					company.Source, company.FetchedAt = terms.Name, now()
					f.Company = &company
				} else if old := stale[key].Company; old != nil {
					f.Company = old // a provider that forgets a company does not make the dated facts wrong
				}
				values[key] = f
			}
			return values, cost, err
		},
	}
}

// Default times for which a provider's answer is reused.
const (
	DefaultKeepFacts  = 90 * 24 * time.Hour
	DefaultKeepMisses = 14 * 24 * time.Hour
)

func (p *Pipeline) keep(found bool) time.Duration {
	if found {
		return cmp.Or(p.KeepFacts, DefaultKeepFacts)
	}
	return cmp.Or(p.KeepMisses, DefaultKeepMisses)
}

func (o Options) fresh(savedAt time.Time, keep time.Duration) bool {
	return time.Since(savedAt) < keep && !savedAt.Before(o.FreshSince)
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

func companyKey(provider, domain string) string { return "company/" + provider + "/" + domain }
func domainOf(key string) string                { return key[strings.LastIndexByte(key, '/')+1:] }
