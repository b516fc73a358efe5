package e2e

import (
	"testing"

	"github.com/leadline/leadline/internal/fake"
)

func alder(employees int, industry, country string) fake.Object {
	return fake.Object{"name": "Alder", "primary_domain": "alder.example", "estimated_num_employees": employees, "industry": industry, "country": country}
}

func TestPeoplesEditsStayAndOursAreRefreshed(t *testing.T) {
	s := newSite(t, toHubSpot+"cache: {facts: 1ms}")
	s.apollo.Set("alder.example", alder(40, "farming", "Spain"))
	s.hubspot.Edit("a@alder.example", map[string]string{"firstname": "Annie", "website": "typed.example"})
	s.enrich(0, s.write("leads.csv", "email,first name,last name,title\na@alder.example,Ann,Oak,Buyer\n"))
	s.hubspot.Edit("a@alder.example", map[string]string{"industry": "Fishing", "leadline_country": ""})

	s.apollo.Set("alder.example", alder(700, "forestry", "France"))
	s.enrich(0, s.write("leads.csv", "email,title\na@alder.example,CEO\n"))
	contact := s.hubspot.Contact("a@alder.example")
	for field, want := range map[string]string{
		"firstname": "Annie", "website": "typed.example", // there before us
		"industry": "Fishing", "leadline_country": "", // edited and cleared since
		"lastname": "Oak", "jobtitle": "Buyer", // their own words only fill blanks
		"leadline_employees": "700", "numemployees": "500-1000", // ours
	} {
		equal(t, field, contact[field], want)
	}
	shown, _ := s.run(0, "show", "a@alder.example")
	contains(t, shown, `industry: kept a person's "Fishing", not our "forestry"`, `company.employees changed from "40" to "700"`)
}

func TestMissingDataBlanksNothing(t *testing.T) {
	s := newSite(t, toHubSpot+"cache: {facts: 1ms}")
	file := s.write("leads.csv", "email\na@alder.example\n")
	s.enrich(0, file)
	s.apollo.Set("alder.example", alder(40, "", "Spain"))
	s.enrich(0, file)
	equal(t, "industry", s.hubspot.Contact("a@alder.example")["industry"], "logistics")
}

func TestABadValueCostsOnlyItsField(t *testing.T) {
	s := newSite(t, toHubSpot)
	s.hubspot.Dropdown("contacts", "industry", "FARMING", "DESIGN")
	s.apollo.Set("alder.example", alder(40, "orbital farming", "Spain"))
	s.hubspot.Edit("b@alder.example", nil)
	s.hubspot.Edit("c@alder.example", nil)
	file := s.write("leads.csv", "email,title\na@alder.example,refused title\nb@alder.example,refused title\nc@alder.example,Buyer\n")
	s.enrich(0, file)
	for _, email := range []string{"a@alder.example", "b@alder.example"} {
		contact := s.hubspot.Contact(email)
		equal(t, email, contact["industry"]+contact["jobtitle"]+contact["leadline_employees"], "40")
	}
	equal(t, "the good row", s.hubspot.Contact("c@alder.example")["jobtitle"], "Buyer")
	shown, _ := s.run(0, "show", "a@alder.example")
	contains(t, shown, `industry: left out, "orbital farming" is not one of`, "jobtitle: left out, refused")
}

func TestOneBadRowDoesNotSinkItsBatch(t *testing.T) {
	s := newSite(t, toHubSpot)
	s.hubspot.Edit("p0@co0.example", nil)
	s.hubspot.Edit("p1@co1.example", nil)
	file := s.write("leads.csv", s.read(s.list(19, 19))+"refused@co0.example,R,R,R\n")
	r := s.enrich(3, file)
	equal(t, "enriched and failed", [2]int{r.Enriched, r.Failed}, [2]int{19, 1})
	equal(t, "contacts", s.hubspot.Count("contacts"), 19)
	contains(t, r.Troubles[0].Error, "Property values were not valid")
}

func TestTwoAddressesOfOneContactMakeNoDuplicate(t *testing.T) {
	s := newSite(t, toHubSpot)
	s.hubspot.Edit("a@alder.example", map[string]string{"hs_additional_emails": "ann@alder.example"})
	s.enrich(0, s.write("leads.csv", "email\nann@alder.example\na@alder.example\n"))
	equal(t, "contacts", s.hubspot.Count("contacts"), 1)
	equal(t, "primary address", s.hubspot.Contact("ann@alder.example")["email"], "a@alder.example")
}

func TestAfterALostReplyTheValueIsStillOurs(t *testing.T) {
	s := newSite(t, toHubSpot+"cache: {facts: 1ms}")
	s.enrich(0, s.write("leads.csv", "email\nfirst@birch.example\n"))
	s.hubspot.Script(fake.Reply{}, fake.Reply{}, fake.Reply{Lost: true}) // properties, read, create
	file := s.write("leads.csv", "email\na@alder.example\n")
	s.enrich(0, file)
	equal(t, "writes", s.hubspot.Writes(), 2)
	s.apollo.Set("alder.example", alder(700, "logistics", "Spain"))
	s.enrich(0, file)
	equal(t, "headcount", s.hubspot.Contact("a@alder.example")["leadline_employees"], "700")
}
