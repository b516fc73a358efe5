package fake

import (
	"maps"
	"net/http"
	"slices"
	"strings"
)

// PDL is People Data Labs. It knows only the companies that it is told of.
type PDL struct {
	*Vendor

	companies map[string]Object
	credits   int
	limit     int
}

// NewPDL starts a PDL with no end of credit.
func NewPDL() *PDL {
	p := &PDL{Vendor: NewVendor(), companies: map[string]Object{}, limit: -1}
	Handle(p.Vendor, "GET /company/enrich", func(r *http.Request, _ struct{}) Reply {
		status, item := p.find(r, r.URL.Query().Get("website"))
		return Reply{Status: status, Body: item}
	})
	type request struct {
		Params   struct{ Website string }
		Metadata Object
	}
	Handle(p.Vendor, "POST /company/enrich/bulk", func(r *http.Request, in struct{ Requests []request }) Reply {
		if status, refusal := p.find(r, ""); status == http.StatusUnauthorized || len(in.Requests) > 100 {
			return Reply{Status: status, Body: refusal}
		}
		var items []Object
		for _, request := range slices.Backward(in.Requests) {
			_, item := p.find(r, request.Params.Website)
			item["metadata"] = request.Metadata
			items = append(items, item)
		}
		return Reply{Body: items}
	})
	return p
}

func (p *PDL) find(r *http.Request, domain string) (int, Object) {
	refuse := func(status int, kind, message string) (int, Object) {
		return status, Object{"status": status, "error": Object{"type": []string{kind}, "message": message}}
	}
	switch {
	case r.Header.Get("X-Api-Key") != Key:
		return refuse(http.StatusUnauthorized, "authentication_error", "Invalid key "+r.Header.Get("X-Api-Key"))
	case domain == "" || strings.HasPrefix(domain, "invalid"):
		return refuse(http.StatusBadRequest, "invalid_request_error", "Does not meet the minimum inputs.")
	case p.credits == p.limit:
		return refuse(http.StatusPaymentRequired, "payment_required", "The account's matches are used up.")
	case p.companies[domain] == nil:
		return refuse(http.StatusNotFound, "not_found", "No records were found.")
	}
	p.credits++
	item := Object{"status": http.StatusOK, "likelihood": 6, "website": domain}
	maps.Copy(item, p.companies[domain])
	return http.StatusOK, item
}

// Set sets the company behind a domain.
func (p *PDL) Set(domain string, company Object) { p.Locked(func() { p.companies[domain] = company }) }

// Limit sets the credits that the account may use in all, or with -1 no limit.
func (p *PDL) Limit(credits int) { p.Locked(func() { p.limit = credits }) }

// Credits returns the credits used.
func (p *PDL) Credits() (n int) {
	p.Locked(func() { n = p.credits })
	return n
}
