package enrich_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/lead"
	"github.com/leadline/leadline/rule"
)

func newPeopleRig(t *testing.T) *rig {
	t.Helper()
	r := newRig(t)
	r.People = r.newApollo().People()
	return r
}

func cto(domain string) fake.Object {
	return fake.Object{"first_name": "Ada", "last_name": "Okoro", "title": "CTO", "organization": employer(domain)}
}

func employer(domain string) fake.Object {
	return fake.Object{"name": "Alder Freight", "primary_domain": domain, "industry": "trucking"}
}

func TestAPersonFillsOnlyBlanks(t *testing.T) {
	const work, home = "ada@alder.example", "ada@gmail.example"
	stub := func(domain string) fake.Object {
		return fake.Object{"name": "", "first_name": nil, "match_confidence": "none", "organization": employer(domain)}
	}
	for name, c := range map[string]struct {
		lead   lead.Lead
		person fake.Object
		want   map[string]string
	}{
		"a title": {lead.Lead{Email: work, FirstName: "Addy", Company: "Alder"}, cto("alder.example"), map[string]string{
			"lead.title": "CTO", "lead.seniority": "c_level", "lead.name": "Addy", "lead.company": "Alder", "company.name": "alder Ltd",
		}},
		"a personal address gets its company": {lead.Lead{Email: home, Title: "Driver"}, cto("alder.example"), map[string]string{
			"lead.title": "Driver", "lead.name": "Ada Okoro", "lead.company": "Alder Freight", "status": "enriched", "company.name": "alder Ltd",
		}},
		"the company in other words": {lead.Lead{Email: home, Company: "alder freight, inc."}, cto("alder.example"), map[string]string{
			"lead.company": "alder freight, inc.", "company.domain": "alder.example",
		}},
		"an employer that no provider lists": {lead.Lead{Email: home}, cto("ghost.example"), map[string]string{
			"status": "enriched", "company.industry": "trucking", "company.source": "apollo",
		}},
		"another job than the address says": {lead.Lead{Email: work}, cto("birch.example"), map[string]string{
			"lead.title": "", "company.domain": "alder.example", "notes": "apollo: lists the person at another company (Alder Freight), so that entry was not used",
		}},
		"another job than the lead says": {lead.Lead{Email: home, Company: "Birch"}, cto("alder.example"), map[string]string{
			"lead.title": "", "lead.company": "Birch", "status": "personal_email",
		}},
		"a weak match": {lead.Lead{Email: work}, fake.Object{"first_name": "Bo", "title": "CEO", "match_confidence": "low"}, map[string]string{
			"lead.title": "", "lead.name": "",
		}},
		"a stub is a company-only match": {lead.Lead{Email: "ada@ghost.example", FirstName: "Addy"}, stub("ghost.example"), map[string]string{
			"lead.name": "Addy", "lead.title": "", "status": "enriched", "company.industry": "trucking",
		}},
		"a stub's mail host is no employer": {lead.Lead{Email: home}, stub("mailhost.example"), map[string]string{
			"status": "personal_email", "lead.company": "", "company.name": "",
		}},
		"null": {lead.Lead{Email: work}, nil, map[string]string{"lead.title": "", "status": "enriched"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newPeopleRig(t)
			r.apollo.SetPerson(c.lead.Email, c.person)
			for range 2 {
				facts(t, r.record(c.lead), c.want)
			}
			equal(t, "look-ups", r.apollo.Asked()[c.lead.Email], 1)
		})
	}
}

func TestAddedFactsNameTheirSource(t *testing.T) {
	r := newPeopleRig(t)
	r.apollo.SetPerson("ada@gmail.example", cto("alder.example"))
	record := r.record(lead.Lead{Email: "ada@gmail.example", FirstName: "Addy"})
	for _, fact := range []string{"lead.title", "lead.company", "company.domain"} {
		equal(t, fact, record.SourceOf(fact), "apollo, "+record.Added.FetchedAt.Format(time.DateOnly))
	}
	equal(t, "dated", record.Added.FetchedAt.IsZero(), false)
	equal(t, "lead.first_name", record.SourceOf("lead.first_name"), "as given")
	stored, _ := r.opts.Cache.Get(t.Context(), []string{"person/ada@gmail.example"})
	equal(t, "entries under the address", len(stored), 1)
}

func TestWhoIsLookedUp(t *testing.T) {
	r := newPeopleRig(t)
	r.PeopleWhen, _ = rule.CompileCondition("company.employees >= 50")
	r.apollo.Set("small.example", fake.Object{"primary_domain": "small.example", "estimated_num_employees": 4})
	leads := []lead.Lead{{Email: "a@alder.example"}, {Email: "b@alder.example", Title: "CEO"}, {Email: "a@small.example"}, {Email: "a@gmail.example"}}

	plan := &enrich.Plan{Cache: r.opts.Cache}
	r.Enrich(t.Context(), leads[:2], enrich.Options{Cache: plan})
	equal(t, "planned people", plan.Wants()[enrich.Account{Vendor: "apollo", Step: "person"}].Most.Credits, 1)
	equal(t, "planned companies", plan.Wants()[enrich.Account{Vendor: "apollo", Step: "company"}].Most.Credits, 1)
	equal(t, "calls of a plan", calls(r.apollo.Vendor), 0)

	r.Enrich(t.Context(), leads, r.opts)
	for i, want := range []int{1, 0, 0, 0} {
		equal(t, "look-ups of "+leads[i].Email, r.apollo.Asked()[leads[i].Email], want)
	}
}

func TestARefusedPersonIsANoteAndAPauseIsAWait(t *testing.T) {
	r := newPeopleRig(t)
	r.apollo.Script(fake.Reply{Status: http.StatusUnprocessableEntity, Body: `{"error":"Invalid email"}`})
	noted(t, r.record(lead.Lead{Email: "a@gmail.example"}).Notes, "Invalid email")

	r.apollo.Limit(0)
	faulted(t, r.at("gmail.example")[0].Err, fault.KindNeedsPerson, "no credits")
}
