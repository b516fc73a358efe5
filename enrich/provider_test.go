package enrich_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/lead"
)

func TestTheNextProviderIsAskedOnlyOnAMiss(t *testing.T) {
	r := newRig(t)
	second := r.addPDL()
	for _, domain := range []string{"alder.example", "ghost.example"} {
		second.Set(domain, fake.Object{"name": "second", "industry": "farming"})
	}
	for range 2 {
		results := r.at("alder.example", "ghost.example", "ghostly.example", "gmail.example")
		facts(t, done(t, results[0]), map[string]string{"status": "enriched", "company.source": "apollo", "company.industry": "logistics"})
		facts(t, done(t, results[1]), map[string]string{"status": "enriched", "company.source": "pdl", "company.industry": "farming"})
		facts(t, done(t, results[2]), map[string]string{"status": "not_found", "company.source": ""})
		facts(t, done(t, results[3]), map[string]string{"status": "personal_email", "company.domain": ""})
	}
	equal(t, "calls to the first", calls(r.apollo.Vendor), 1)
	equal(t, "calls to the second", calls(second.Vendor), 1)
	equal(t, "credits of the second", second.Credits(), 1)
}

func TestAPausedProviderIsNotAMiss(t *testing.T) {
	r := newRig(t)
	second := r.addPDL()
	r.apollo.Limit(0)
	faulted(t, r.at("alder.example")[0].Err, fault.KindNeedsPerson, "no credits")
	equal(t, "calls to the second", calls(second.Vendor), 0)

	r.apollo.Limit(-1)
	r.Providers[0] = r.newApollo()
	facts(t, done(t, r.at("alder.example")[0]), map[string]string{"company.source": "apollo"})
}

func TestThinFactsStayOnlyIfNoProviderHasMore(t *testing.T) {
	r := newRig(t)
	second := r.addPDL()
	r.apollo.Set("ivy.example", fake.Object{"name": "Ivy", "primary_domain": "ivy.example"})
	r.apollo.Set("oak.example", fake.Object{"name": "Oak", "primary_domain": "oak.example"})
	second.Set("ivy.example", fake.Object{"name": "ivy two"})
	second.Set("oak.example", fake.Object{"name": "oak two", "size": "11-50"})
	results := r.at("ivy.example", "oak.example")
	facts(t, done(t, results[0]), map[string]string{"company.name": "Ivy", "company.source": "apollo"})
	facts(t, done(t, results[1]), map[string]string{"company.name": "Oak Two", "company.source": "pdl"})
}

func TestAnotherCompanyIsFlaggedAndNotUsed(t *testing.T) {
	r := newRig(t)
	r.apollo.Set("juniper.example", fake.Object{"name": "Hotels", "primary_domain": "juniper-hotels.example"})
	r.addPDL().Set("juniper.example", fake.Object{"name": "gin", "website": "juniper-gin.example"})
	record := r.record(lead.Lead{Email: "a@juniper.example"})
	facts(t, record, map[string]string{"status": "not_found", "company.name": ""})
	noted(t, record.Notes, "apollo: answered with another company (juniper-hotels.example)")
	noted(t, record.Notes, "pdl: answered with another company (juniper-gin.example)")
}

func TestMissesAreAskedAgainSoonerThanFacts(t *testing.T) {
	r := newRig(t)
	r.KeepMisses = -time.Second
	r.at("alder.example", "ghost.example")
	r.at("alder.example", "ghost.example")
	equal(t, "look-ups of the company", r.apollo.Asked()["alder.example"], 1)
	equal(t, "look-ups of the miss", r.apollo.Asked()["ghost.example"], 2)
}

func TestAProviderThatForgetsACompanyErasesNothing(t *testing.T) {
	r := newRig(t)
	before := r.record(lead.Lead{Email: "a@alder.example"})
	r.apollo.Set("alder.example", nil)
	r.opts.FreshSince = time.Now().Add(time.Hour)
	after := r.record(lead.Lead{Email: "a@alder.example"})
	equal(t, "look-ups", r.apollo.Asked()["alder.example"], 2)
	equal(t, "name", after.Company.Name, "alder Ltd")
	equal(t, "source", after.SourceOf("company.name"), before.SourceOf("company.name"))
}

func TestConcurrentCallsBuyEachDomainOnce(t *testing.T) {
	for seed := range uint64(10) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := newRig(t)
			model := r.addModel()
			random := rand.New(rand.NewPCG(seed, 0))
			companies, wanted := 1+random.IntN(30), map[string]bool{}
			var callers sync.WaitGroup
			for range 2 + random.IntN(8) {
				domains := make([]string, 1+random.IntN(40))
				for i := range domains {
					domains[i] = fmt.Sprintf("%s%d.example", []string{"co", "co", "ghost"}[random.IntN(3)], random.IntN(companies))
					wanted[domains[i]] = true
				}
				callers.Go(func() {
					for i, result := range r.at(domains...) {
						name := strings.TrimSuffix(domains[i], ".example") + " Ltd"
						if strings.HasPrefix(name, "ghost") {
							name = ""
						}
						equal(t, "error", result.Err, nil)
						equal(t, "company at "+domains[i], result.Record.Company.Name, name)
					}
				})
			}
			callers.Wait()
			asked := r.apollo.Asked()
			for domain := range wanted {
				equal(t, "look-ups of "+domain, asked[domain], 1)
			}
			equal(t, "model calls, one for each company found", calls(model.Vendor), r.apollo.Credits())
		})
	}
}
