package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/leadline/leadline/internal/fake"
)

const withCompanies = "destinations:\n  hubspot: {companies: true}\n"

func TestOneCompanyPerDomainUnderFaultsAndSearchLag(t *testing.T) {
	for _, auto := range []bool{false, true} {
		t.Run(fmt.Sprint("automatic companies ", auto), func(t *testing.T) {
			s := newSite(t, withCompanies)
			if s.hubspot.FreezeSearch(); auto {
				s.hubspot.AutoCompanies()
			}
			s.hubspot.Misbehave(fake.Faults{Fail: 0.1, Lose: 0.1})
			equal(t, "enriched", s.enrich(0, s.list(600, 40)).Enriched, 600)
			equal(t, "contacts and companies", [2]int{s.hubspot.Count("contacts"), s.hubspot.Count("companies")}, [2]int{600, 40})
			for i := range 600 {
				domain := fmt.Sprintf("co%d.example", i%40)
				equal(t, "linked company", s.hubspot.Company(s.hubspot.Links(fmt.Sprintf("p%d@%s", i, domain)))["domain"], domain)
			}
		})
	}
}

func TestTheCompanyThatHubSpotJustMadeIsUsed(t *testing.T) {
	s := newSite(t, withCompanies)
	s.hubspot.FreezeSearch()
	s.hubspot.AutoCompanies()
	s.hubspot.SignUp("a@birch.example")
	s.enrich(0, s.write("leads.csv", "email\na@birch.example\n"))
	s.enrich(0, s.write("leads.csv", "email\nb@birch.example\n"))
	equal(t, "companies", s.hubspot.Count("companies"), 1)
	equal(t, "link", s.hubspot.Links("b@birch.example"), s.hubspot.Links("a@birch.example"))
	equal(t, "industry", s.hubspot.Company(s.hubspot.Links("a@birch.example"))["industry"], "LOGISTICS")
}

func TestExistingCompaniesAndLinksAreRespected(t *testing.T) {
	s := newSite(t, withCompanies+"free_mail: [freemail.example]")
	cedar := s.hubspot.EditCompany("", map[string]string{"domain": "WWW.cedar.example", "name": "Cedar & Sons"})
	s.hubspot.EditCompany("", map[string]string{"domain": "cedar.example"})
	parent := s.hubspot.EditCompany("", map[string]string{"domain": "parent.example"})
	s.hubspot.Edit("a@cedar.example", nil)
	s.hubspot.Edit("b@cedar.example", nil)
	s.hubspot.SetLinks("b@cedar.example", parent)
	file := s.write("leads.csv", "email,website\na@cedar.example,\nb@cedar.example,\nc@freemail.example,https://www.cedar.example/\n"+
		"d@freemail.example,CEDAR.example/about\ne@freemail.example,\n")
	links := func() string {
		var ids []string
		for _, email := range []string{"a@cedar.example", "b@cedar.example", "c@freemail.example", "d@freemail.example", "e@freemail.example"} {
			ids = append(ids, s.hubspot.Links(email))
		}
		return strings.Join(ids, ",")
	}
	s.enrich(0, file)
	equal(t, "links", links(), strings.Join([]string{cedar, parent, cedar, cedar, ""}, ","))
	company := s.hubspot.Company(cedar)
	equal(t, "company", company["name"]+" "+company["numberofemployees"], "Cedar & Sons 120")

	s.hubspot.SetLinks("a@cedar.example")
	s.hubspot.SetLinks("c@freemail.example")
	s.enrich(0, file)
	equal(t, "links after a person removed two", links(), strings.Join([]string{"", parent, "", cedar, ""}, ","))
	equal(t, "companies", s.hubspot.Count("companies"), 3)

	s.undo(0, 1)
	equal(t, "company after an undo", filled(s.hubspot.Company(cedar)), "map[domain:WWW.cedar.example name:Cedar & Sons]")
}

func TestColleaguesInManyChunksKeepACompanyOurs(t *testing.T) {
	s := newSite(t, withCompanies+"cache: {facts: 1ms}")
	id := s.hubspot.EditCompany("", map[string]string{"domain": "co0.example"})
	file := s.list(800, 1)
	for _, employees := range []int{40, 41, 42} {
		s.apollo.Set("co0.example", fake.Object{"name": "Co", "primary_domain": "co0.example", "estimated_num_employees": employees})
		s.enrich(0, file)
		equal(t, "headcount", s.hubspot.Company(id)["numberofemployees"], fmt.Sprint(employees))
	}
}

func TestCompanyFieldsAreFittedOrLeftOut(t *testing.T) {
	s := newSite(t, "destinations: {hubspot: {companies: true, company_fields: {country: '', leadline_band: company.employees}}}")
	s.apollo.Set("alder.example", alder(40, "orbital farming", "Spain"))
	file := s.write("leads.csv", "email\na@alder.example\n")
	equal(t, "companies in a dry run", s.preview(file).Stores[1].Create, 1)
	s.enrich(0, file)
	company := s.hubspot.Company(s.hubspot.Links("a@alder.example"))
	equal(t, "company", company["name"]+company["industry"]+company["country"]+company["leadline_band"], "Alder40")

	for pipeline, want := range map[string]string{
		"{company_fields: {city: company.city}}":                    "needs companies: true",
		"{companies: true, company_fields: {domain: lead.website}}": "identifies the record",
		"{companies: true, company_fields: {leadline_domain: ''}}":  "identifies the record",
	} {
		s.configure("destinations: {hubspot: " + pipeline + "}")
		_, stderr := s.run(1, "enrich", file)
		contains(t, stderr, want)
	}
}
