package fake

import (
	"maps"
	"net/http"
	"slices"
	"strings"
)

// Apollo makes up a company for any domain that does not start with "ghost". It knows only the people that it is told of.
type Apollo struct {
	*Vendor

	companies map[string]Object
	people    map[string]Object
	asked     map[string]int
	credits   int
	limit     int
}

// NewApollo starts an Apollo with no end of credit.
func NewApollo() *Apollo {
	a := &Apollo{Vendor: NewVendor(), companies: map[string]Object{}, people: map[string]Object{}, asked: map[string]int{}, limit: -1}
	Handle(a.Vendor, "GET /users/api_profile", func(r *http.Request, _ struct{}) Reply {
		refusal, _ := a.allow(r, 0)
		return refusal
	})
	Handle(a.Vendor, "GET /organizations/enrich", func(r *http.Request, _ struct{}) Reply {
		if refusal, ok := a.allow(r, 1); !ok {
			return refusal
		}
		org := a.find(r.URL.Query().Get("domain"))
		if org == nil {
			return Reply{Body: Object{}}
		}
		org["annual_revenue"], org["technology_names"] = 12500000, []string{"Redis"}
		return Reply{Body: Object{"organization": org}}
	})
	Handle(a.Vendor, "POST /organizations/bulk_enrich", func(r *http.Request, in struct{ Details []struct{ Domain string } }) Reply {
		if len(in.Details) > 10 {
			return Reply{Status: http.StatusBadRequest, Body: Object{"error_code": "RECORD_LIMIT_EXCEEDED", "error_message": "At most 10."}}
		}
		if refusal, ok := a.allow(r, len(in.Details)); !ok {
			return refusal
		}
		var orgs []Object
		for _, d := range slices.Backward(in.Details) {
			if strings.HasPrefix(d.Domain, "invalid") {
				return Reply{Status: http.StatusUnprocessableEntity, Body: Object{"error": "Invalid parameter: domain"}}
			}
		}
		for _, d := range slices.Backward(in.Details) {
			orgs = append(orgs, a.find(d.Domain))
		}
		return Reply{Body: Object{"status": "success", "organizations": orgs}}
	})
	Handle(a.Vendor, "POST /people/match", func(r *http.Request, in struct{ Email string }) Reply {
		if refusal, ok := a.allow(r, 1); !ok {
			return refusal
		}
		a.asked[in.Email]++
		person, known := a.people[in.Email]
		if !known {
			return Reply{Body: Object{"person": Object{"id": "stub", "name": "", "email": in.Email, "match_confidence": "none"}}}
		}
		a.credits++
		return Reply{Body: Object{"person": person}}
	})
	return a
}

func (a *Apollo) allow(r *http.Request, cost int) (Reply, bool) {
	switch {
	case r.Header.Get("X-Api-Key") != Key:
		return Reply{Status: http.StatusUnauthorized, Body: "Invalid API key. " + r.Header.Get("X-Api-Key")}, false
	case strings.HasPrefix(r.URL.Query().Get("domain"), "invalid"):
		return Reply{Status: http.StatusUnprocessableEntity, Body: Object{"error": "Invalid parameter: domain"}}, false
	case a.limit >= 0 && a.credits+cost > a.limit && cost > 0:
		return Reply{Status: http.StatusUnprocessableEntity, Body: Object{"error": "You have insufficient credits! <a>Upgrade</a>"}}, false
	}
	return Reply{Body: Object{}}, true
}

func (a *Apollo) find(domain string) Object {
	a.asked[domain]++
	org, set := a.companies[domain]
	if !set && !strings.HasPrefix(domain, "ghost") {
		name, _, _ := strings.Cut(domain, ".")
		org = Object{
			"id": domain, "name": name + " Ltd", "primary_domain": domain, "industry": "logistics", "estimated_num_employees": 120,
			"country": "Spain", "founded_year": nil, "primary_phone": Object{}, "short_description": name + " moves freight.",
			"account": Object{"note": "private CRM note"},
		}
	}
	if org != nil {
		a.credits++
	}
	return maps.Clone(org)
}

// Set replaces the organization behind a domain. Nil makes it unknown.
func (a *Apollo) Set(domain string, org Object) { a.Locked(func() { a.companies[domain] = org }) }

// SetPerson sets the person behind an address.
func (a *Apollo) SetPerson(email string, person Object) {
	a.Locked(func() { a.people[email] = person })
}

// Limit sets the credits that the account may use in all, or with -1 no limit.
func (a *Apollo) Limit(credits int) { a.Locked(func() { a.limit = credits }) }

// Credits returns the credits used.
func (a *Apollo) Credits() (n int) {
	a.Locked(func() { n = a.credits })
	return n
}

// Asked returns how often each domain or address was looked up.
func (a *Apollo) Asked() (asked map[string]int) {
	a.Locked(func() { asked = maps.Clone(a.asked) })
	return asked
}
