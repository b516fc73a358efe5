package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/lead"
)

const toHubSpot = "destinations:\n  hubspot:\n"

func TestExampleNeedsNoKey(t *testing.T) {
	s := newSite(t, "")
	s.env = map[string]string{"LEADLINE_DATA_DIR": s.env["LEADLINE_DATA_DIR"]}
	examples, err := filepath.Abs("../examples")
	if err != nil {
		t.Fatal(err)
	}
	stdout, stderr := s.run(0, "enrich", filepath.Join(examples, "attendees.csv"), "--config", filepath.Join(examples, "leadline.yaml"))
	contains(t, stderr, "table", "the rules alone score")
	contains(t, stdout, "11 rows: 9 enriched, 1 duplicate, 1 rejected", "attendees.enriched.csv")
	contains(t, s.read("attendees.enriched.csv"),
		"email,first_name,last_name,company,title,status,domain,company_name,industry,employees,country,summary,score,tier,reasons,")
	first := s.rows("attendees.enriched.csv")[0]
	equal(t, "first lead", first["email"]+" "+first["score"]+" "+first["Attended"], "maya.okonkwo@alderhaul.example 100 Yes")
}

func TestNoPipelineFileOrAnEmptyOneWillDo(t *testing.T) {
	s := newSite(t, "")
	file := s.list(2, 1)
	for _, pipeline := range []string{"", "# only a comment\n", "---\n", "score:\ndestinations:\nbudget:\nrefresh: {older_than: }\n"} {
		s.write("leadline.yaml", pipeline)
		equal(t, "enriched", s.enrich(0, file).Enriched, 2)
	}
	if err := os.Remove(filepath.Join(s.dir, "leadline.yaml")); err != nil {
		t.Fatal(err)
	}
	equal(t, "enriched", s.enrich(0, file).Enriched, 2)
}

func TestNothingIsBoughtOrWrittenTwice(t *testing.T) {
	s := newSite(t, toHubSpot)
	file := s.list(500, 170)
	for range 2 {
		equal(t, "enriched", s.enrich(0, file).Enriched, 500)
		equal(t, "credits", s.apollo.Credits(), 170)
		equal(t, "model calls", len(s.model.Prompts()), 170)
		equal(t, "writes", s.hubspot.Writes(), 500)
	}
	calls, _ := s.apollo.Calls()
	equal(t, "bulk calls", calls, 17)
	if strings.Contains(strings.Join(s.model.Prompts(), ""), "private") {
		t.Error("the provider's private note reached the model")
	}

	s.configure(toHubSpot + "score: {criteria: [{name: big, points: 10, when: company.employees > 1000}]}")
	equal(t, "cold after a new rubric", s.enrich(0, file).Tiers[lead.Cold], 500)
	equal(t, "credits", s.apollo.Credits(), 170)
	equal(t, "model calls", len(s.model.Prompts()), 170)
}

func TestFaultsAndAKillLoseNothing(t *testing.T) {
	s := newSite(t, toHubSpot)
	s.apollo.Misbehave(fake.Faults{Fail: 0.1, PerSecond: 25})
	s.model.Misbehave(fake.Faults{Fail: 0.1})
	s.hubspot.Misbehave(fake.Faults{Fail: 0.1, Lose: 0.1})
	file := s.list(900, 300)
	p := s.start("enrich", file)
	eventually(t, "the first contacts", func() bool { return s.hubspot.Count("contacts") > 0 })
	p.kill()
	r := s.enrich(0, file)
	equal(t, "enriched", r.Enriched, 900)
	equal(t, "contacts", s.hubspot.Count("contacts"), 900)
	equal(t, "writes", s.hubspot.Writes(), 900)
}

func TestInterruptKeepsRepliesInFlight(t *testing.T) {
	s := newSite(t, "")
	hold := make(chan struct{})
	s.apollo.Misbehave(fake.Faults{Hold: hold})
	file := s.list(30, 30)
	p := s.start("enrich", file)
	eventually(t, "three calls", func() bool { calls, _ := s.apollo.Calls(); return calls == 3 })
	if err := p.Process.Signal(os.Interrupt); err != nil {
		t.Skip("this system cannot send an interrupt:", err)
	}
	close(hold)
	_ = p.Wait()
	equal(t, "enriched", s.enrich(0, file).Enriched, 30)
	equal(t, "credits", s.apollo.Credits(), 30)
}

func TestEmptyCreditParksLeadsUntilATopUp(t *testing.T) {
	s := newSite(t, toHubSpot)
	s.apollo.Limit(40)
	file := s.list(300, 100)
	r := s.enrich(3, file)
	equal(t, "enriched", r.Enriched, 120)
	equal(t, "waiting", r.Waiting, 180)
	equal(t, "rows written so far", len(s.rows("leads.enriched.csv")), 300)
	status, _ := s.run(0, "status")
	contains(t, status, "Paused", "no credits left", "180 leads")

	s.apollo.Limit(-1)
	resumed := s.enrich(0, file)
	equal(t, "batch", resumed.Batch, r.Batch)
	equal(t, "credits", s.apollo.Credits(), 100)
	equal(t, "contacts", s.hubspot.Count("contacts"), 300)
}

func TestInvalidParameterFailsOnlyItsLead(t *testing.T) {
	s := newSite(t, "")
	file := s.write("leads.csv", "email\na@alder.example\nb@invalid-co.example\nc@cedar.example\n")
	r := s.enrich(3, file)
	equal(t, "enriched and failed", [2]int{r.Enriched, r.Failed}, [2]int{2, 1})
	row := s.rows("leads.enriched.csv")[1]
	contains(t, row["status"]+row["notes"], "failed", "Invalid parameter")

	// The refusal was not cached as a miss, so a retry asks again.
	s.apollo.Script(fake.Reply{Status: 200, Body: fake.Object{"organization": fake.Object{"name": "Now Known", "primary_domain": "invalid-co.example"}}})
	s.run(0, "retry")
	shown, _ := s.run(0, "show", "b@invalid-co.example")
	contains(t, shown, "Now Known")
}

func TestPersonalAddressesAndMissesCostLittle(t *testing.T) {
	// No mail is sent, and the provider is never asked about this domain.
	s := newSite(t, toHubSpot+"free_mail: [freemail.example]")
	file := s.write("leads.csv", "email,website\nx@freemail.example,\na@ghost.example,\nb@ghost.example,\n"+
		"y@freemail.example,https://www.cedar.example/\nz@freemail.example,CEDAR.example/about\nc@mail.cedar.example,\n")
	s.enrich(0, file)
	s.enrich(0, file)
	asked := s.apollo.Asked()
	equal(t, "look-ups", [3]int{len(asked), asked["ghost.example"], asked["cedar.example"]}, [3]int{2, 1, 1})
	equal(t, "model calls", len(s.model.Prompts()), 1)
	equal(t, "personal", s.hubspot.Contact("x@freemail.example")["leadline_status"], "personal_email")
	equal(t, "miss", s.hubspot.Contact("b@ghost.example")["leadline_status"], "not_found")
	equal(t, "score of a miss", s.hubspot.Contact("b@ghost.example")["leadline_score"], "")
}

func TestPaidRepliesSurviveACRMOutage(t *testing.T) {
	s := newSite(t, toHubSpot)
	s.hubspot.Script(fake.Reply{Status: 503, Body: "down"}, fake.Reply{Status: 503, Body: "down"})
	s.enrich(0, s.write("leads.csv", "email\na@alder.example\n"))
	equal(t, "credits", s.apollo.Credits(), 1)
	equal(t, "model calls", len(s.model.Prompts()), 1)
	equal(t, "contacts", s.hubspot.Count("contacts"), 1)
}

func TestWrongKeyPausesWithoutShowingIt(t *testing.T) {
	s := newSite(t, toHubSpot)
	s.env["HUBSPOT_TOKEN"] = "wrong-" + fake.Key
	stdout, _ := s.run(3, "enrich", s.list(3, 3))
	contains(t, stdout, "3 waiting", "check HUBSPOT_TOKEN")
	stdout, _ = s.run(1, "check")
	contains(t, stdout, "PROBLEM", "hubspot answered 401", "ok")
	if strings.Contains(s.read("data/ledger.db"), fake.Key) {
		t.Error("a secret reached the ledger")
	}
	s.env["HUBSPOT_TOKEN"], s.env["HUBSPOT_TOKEN_FILE"] = "", s.write("token", fake.Key+"\n")
	s.run(0, "retry")
	equal(t, "contacts", s.hubspot.Count("contacts"), 3)
}

func TestOutputFormatsKeepTextAsText(t *testing.T) {
	s := newSite(t, "")
	file := s.write("leads.csv", "Email,Company,Postcode,status\na@alder.example,=2+2,00123,approved\nnobody,x,,\n")
	s.enrich(0, file, "--rejects", "rejects.csv")
	row := s.rows("leads.enriched.csv")[0]
	equal(t, "cells", row["company"]+" "+row["Postcode"]+" "+row["status (file)"], "'=2+2 00123 approved")
	equal(t, "rejects", s.rows("rejects.csv")[0]["line"], "3")

	s.enrich(0, file, "--out", "out.jsonl")
	contains(t, s.read("out.jsonl"), `"company":"=2+2"`, `"employees":120`)
	s.enrich(0, file, "--out", "out.xlsx")
	stdout, _ := s.run(0, "enrich", "out.xlsx", "--out", "-")
	contains(t, stdout, "a@alder.example,,,'=2+2,", "00123")
}

func TestMistakesAreNamedBeforeAnythingIsSpent(t *testing.T) {
	s := newSite(t, "")
	file := s.list(1, 1)
	for _, args := range [][]string{{"enrich"}, {"enrol"}, {"enrich", file, "--out", "x.txt"}, {"enrich", file, "--out", file}, {"enrich", file, "--column", "x"}} {
		s.run(2, args...)
	}
	for pipeline, want := range map[string]string{
		"profile: x\nprovders: []": `line 2: unknown field "provders"`,
		"score: {criteria: [{name: a, points: 1, when: company.size > 5}]}": "no fact company.size",
		"budget: {daily_credits: 2,000}":                                    "line 1: 000 is read as a key",
		"budget: {daily_model_usd: $5}":                                     "line 1: this takes a plain number",
		"profile: x\nretention: 365":                                        "line 2: \"365\" is not a time span",
		"retention: 12m":                                                    "m means minutes",
		"providers: [clearbit]":                                             "no such provider",
		"limits: {apolo: 1}":                                                "no such vendor",
		"destinations: {hubspot: {wen: x}}":                                 `unknown field "wen"`,
	} {
		s.configure(pipeline)
		_, stderr := s.run(1, "enrich", file)
		contains(t, stderr, want)
	}
	equal(t, "credits", s.apollo.Credits(), 0)
}

func TestInitWritesAFileThatChecks(t *testing.T) {
	s := newSite(t, "")
	s.run(1, "init")
	s.run(0, "init", "--config", "new.yaml")
	stdout, _ := s.run(0, "check", "--config", "new.yaml")
	contains(t, stdout, "ok  new.yaml", "ok  apollo")
}
