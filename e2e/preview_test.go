package e2e

import (
	"testing"

	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/service"
)

func (s *site) preview(file string) service.Preview {
	s.t.Helper()
	stdout, _ := s.run(0, "enrich", file, "--dry-run", "--json")
	p := decode[service.Preview](s.t, stdout)
	equal(s.t, "rows accounted for", p.New+p.Known+p.Duplicates+p.Rejected+p.Excluded+p.Forgotten, p.Rows)
	return p
}

func TestDryRunNamesTheCostAndSpendsNothing(t *testing.T) {
	s := newSite(t, toHubSpot+"limits: {apollo: 1000, model: 500, hubspot: 0}")
	s.enrich(0, s.list(30, 30))
	writes := s.hubspot.Writes()
	file := s.list(700, 170)

	p := s.preview(file)
	equal(t, "new and known", [2]int{p.New, p.Known}, [2]int{670, 30})
	equal(t, "contacts", [2]int{p.Stores[0].Create, p.Stores[0].Unchanged}, [2]int{670, 30})
	equal(t, "slowest vendor", p.Slowest, "model")
	equal(t, "seconds", p.Seconds, 140.0/500)
	equal(t, "spent and written", [3]int{s.apollo.Credits(), len(s.model.Prompts()), s.hubspot.Writes()}, [3]int{30, 30, writes})

	r := s.enrich(0, file)
	equal(t, "the dry run made no batch", r.Batch, 2)
	equal(t, "credits", p.Credits, float64(s.apollo.Credits()-30))
	equal(t, "model calls", p.ModelCalls, len(s.model.Prompts())-30)
	if p.ModelUSD <= 0 || p.ModelUSD > p.MostModelUSD {
		t.Errorf("the model's cost is put at %v, and at most %v", p.ModelUSD, p.MostModelUSD)
	}
	equal(t, "outlay of a second run", s.preview(file).Outlay, service.Outlay{})
}

func TestDryRunShowsFieldsOnlyWhereTheFactsAreCached(t *testing.T) {
	s := newSite(t, toHubSpot)
	s.enrich(0, s.write("first.csv", "email\nfirst@alder.example\n"))
	s.hubspot.Edit("a@alder.example", map[string]string{"industry": "Fishing"})
	s.hubspot.Edit("b@birch.example", nil)
	stdout, _ := s.run(0, "enrich", s.write("leads.csv", "email\na@alder.example\nb@birch.example\nc@cedar.example\n"), "--dry-run")
	contains(t, stdout, "1 to create, 1 to update", "1 more exist", `a@alder.example  leadline_employees = "120"`, `kept a person's "Fishing"`)
	lacks(t, stdout, "b@birch.example", "c@cedar.example")
}

func TestDryRunOfALargeFileReadsASample(t *testing.T) {
	s := newSite(t, toHubSpot)
	p := s.preview(s.list(5000, 2500))
	equal(t, "credits", p.Credits, 2500)
	equal(t, "sample", [2]int{p.Sample, p.Stores[0].Create}, [2]int{1000, 1000})
	calls, _ := s.hubspot.Calls()
	equal(t, "calls: the properties and ten reads", calls, 11)
}

func TestDryRunGivesTheCostWhenTheCRMRefuses(t *testing.T) {
	s := newSite(t, toHubSpot)
	s.env["HUBSPOT_TOKEN"] = "wrong-" + fake.Key
	p := s.preview(s.list(3, 3))
	equal(t, "credits", p.Credits, 3)
	contains(t, p.Stores[0].Problem, "check HUBSPOT_TOKEN")
}
