package enrich_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/fake"
)

func newPDLRig(t *testing.T) (*rig, *fake.PDL) {
	t.Helper()
	r := newRig(t)
	r.Providers = nil
	server := r.addPDL()
	server.Set("alder.example", fake.Object{"name": "alder", "size": "1-10"})
	server.Set("birch.example", fake.Object{"name": "birch", "size": "1-10"})
	return r, server
}

func TestPDLFactsReadLikeOtherProviders(t *testing.T) {
	for name, domains := range map[string][]string{"single": {"fir.example"}, "bulk": {"fir.example", "ghost.example", "invalid.example"}} {
		t.Run(name, func(t *testing.T) {
			r, server := newPDLRig(t)
			server.Set("fir.example", fake.Object{
				"name": "fir group", "display_name": "FIR Group", "website": "fir-group.example", "alternative_domains": []string{"fir.example"},
				"size": "51-200", "employee_count": 12, "founded": 2016, "industry": true, "tags": nil, "inferred_revenue": "$1M-$10M",
				"linkedin_url": "linkedin.example/company/fir", "location": fake.Object{"locality": "new york", "country": "united states"},
			})
			results := r.at(domains...)
			facts(t, done(t, results[0]), map[string]string{
				"company.name": "FIR Group", "company.employees": "51", "company.founded": "2016", "company.industry": "", "company.revenue": "",
				"company.city": "New York", "company.country": "United States", "company.linkedin": "https://linkedin.example/company/fir",
			})
			for _, result := range results[1:] {
				facts(t, done(t, result), map[string]string{"status": "not_found"})
			}
			equal(t, "calls", calls(server.Vendor), 1)
		})
	}
}

func TestPDLMissIsA404AndIsCached(t *testing.T) {
	r, server := newPDLRig(t)
	server.Script(fake.Reply{Status: http.StatusNotFound, Body: `{"status":404,"error":{"type":"not_found","message":"no match"}}`})
	for range 2 {
		facts(t, done(t, r.at("ghost.example")[0]), map[string]string{"status": "not_found"})
		facts(t, done(t, r.at("ghostly.example")[0]), map[string]string{"status": "not_found"})
	}
	equal(t, "calls", calls(server.Vendor), 2)

	server.Script(fake.Reply{Status: http.StatusNotFound, Body: "404 page not found"})
	faulted(t, r.at("alder.example")[0].Err, fault.KindNeedsPerson, "check its address")
}

func TestPDLBulkWithoutMetadataIsJoinedByWebsite(t *testing.T) {
	r, server := newPDLRig(t)
	server.Script(fake.Reply{Status: http.StatusOK, Body: `[{"status":200,"name":"birch","website":"birch.example"},{"status":404}]`})
	results := r.at("alder.example", "birch.example")
	facts(t, done(t, results[0]), map[string]string{"status": "not_found"})
	facts(t, done(t, results[1]), map[string]string{"company.name": "Birch"})
}

func TestPDLCreditThatEndsWithinACallKeepsWhatWasPaidFor(t *testing.T) {
	r, server := newPDLRig(t)
	server.Limit(1)
	if results := r.at("alder.example", "birch.example"); results[0].Err != nil {
		faulted(t, results[0].Err, fault.KindNeedsPerson, "no credits")
		done(t, results[1])
	} else {
		faulted(t, results[1].Err, fault.KindNeedsPerson, "no credits")
	}
	server.Limit(-1)
	for _, result := range r.at("alder.example", "birch.example") {
		facts(t, done(t, result), map[string]string{"status": "enriched"})
	}
	equal(t, "credits", server.Credits(), 2)
}

func TestPDLWaitsForTheResetInItsHeader(t *testing.T) {
	r, server := newPDLRig(t)
	reset := time.Now().Add(time.Hour).UTC()
	server.Script(fake.Reply{Status: http.StatusTooManyRequests, Header: http.Header{"X-Ratelimit-Reset": {reset.Format(time.RFC3339)}}})
	err := r.at("alder.example")[0].Err
	faulted(t, err, fault.KindWait, "429")
	equal(t, "until the reset", fault.Of(err).Until.Unix(), reset.Unix())
}

func TestPDLCheckIsFree(t *testing.T) {
	_, server := newPDLRig(t)
	equal(t, "a good key", newPDL(server, fake.Key).Check(t.Context()), nil)
	faulted(t, newPDL(server, "old-"+fake.Key).Check(t.Context()), fault.KindNeedsPerson, "PDL_API_KEY")
	equal(t, "credits", server.Credits(), 0)
}
