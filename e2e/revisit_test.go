package e2e

import (
	"strings"
	"testing"

	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/service"
	"github.com/leadline/leadline/lead"
)

const toHubSpotAndSlack = toHubSpot + "  slack:\n"

// channel starts a Slack for the site.
func (s *site) channel() *fake.Slack {
	slack := fake.NewSlack()
	s.t.Cleanup(slack.Close)
	s.env["SLACK_WEBHOOK_URL"] = slack.Webhook
	return slack
}

func posted(slack *fake.Slack, text string) (n int) {
	for _, m := range slack.Messages() {
		if strings.Contains(m.String(), text) {
			n++
		}
	}
	return n
}

func TestABudgetParksLeadsWithOneAlert(t *testing.T) {
	s := newSite(t, toHubSpotAndSlack+"budget: {daily_credits: 4}")
	slack, file := s.channel(), s.list(10, 10)
	for range 2 {
		r := s.enrich(3, file)
		equal(t, "done and parked", [2]int{r.Enriched, r.Waiting}, [2]int{4, 6})
	}
	equal(t, "messages", len(slack.Messages()), 1)
	equal(t, "alerts", posted(slack, "daily_credits"), 1)

	s.configure(toHubSpotAndSlack + "budget: {daily_credits: 10}")
	s.run(0, "retry")
	equal(t, "credits", s.apollo.Credits(), 10)
	equal(t, "contacts", s.hubspot.Count("contacts"), 10)
	equal(t, "the alert and one digest", len(slack.Messages()), 2)
}

func TestADollarBudgetIsNeverExceeded(t *testing.T) {
	s := newSite(t, "budget: {daily_model_usd: 0.002}")
	r := s.enrich(3, s.list(100, 100))
	if spent := r.Spend[1].USD; r.Enriched == 0 || spent > 0.002 {
		t.Errorf("enriched %d for $%f", r.Enriched, spent)
	}
}

func TestRescoreBuysNoFactsAndAsksOnlyWhatIsNew(t *testing.T) {
	rubric := func(criteria string) string {
		return toHubSpotAndSlack + "score:\n  criteria:\n  - {name: fleet, points: 10, ask: 'Own fleet?'}\n" + criteria
	}
	s := newSite(t, rubric("  - {name: huge, points: 90, when: company.employees > 1000}"))
	slack := s.channel()
	equal(t, "cold", s.enrich(0, s.list(30, 10)).Tiers[lead.Cold], 30)
	s.hubspot.Delete("p0@co0.example")

	s.configure(rubric("  - {name: huge, points: 1, when: company.employees > 1000}"))
	stdout, _ := s.run(0, "rescore", "--dry-run")
	contains(t, stdout, "cold -> hot", "30 of 30 leads would change tier")
	equal(t, "tier after the dry run", s.hubspot.Contact("p1@co1.example")["leadline_tier"], "cold")
	s.run(0, "rescore")
	equal(t, "tier", s.hubspot.Contact("p1@co1.example")["leadline_tier"], "hot")
	equal(t, "contacts, without the deleted one", s.hubspot.Count("contacts"), 29)
	equal(t, "model calls", len(s.model.Prompts()), 10)
	equal(t, "a digest each", len(slack.Messages()), 2)

	s.configure(rubric("  - {name: export, points: 10, ask: 'Does it export?'}"))
	stdout, _ = s.run(0, "rescore", "--dry-run", "--json")
	equal(t, "planned calls", decode[service.RescorePlan](t, stdout).ModelCalls, 10)
	s.run(0, "rescore")
	asked := s.model.Prompts()
	equal(t, "model calls", len(asked), 20)
	equal(t, "old question asked again", strings.Contains(asked[19], "fleet") || strings.Contains(asked[19], "summary"), false)
	equal(t, "credits", s.apollo.Credits(), 10)
	equal(t, "messages, as no tier rose", len(slack.Messages()), 2)
}

func TestScheduledRefreshUpdatesOurFieldsOnly(t *testing.T) {
	s := newSite(t, toHubSpotAndSlack+"budget: {daily_credits: 1000}\nrefresh: {schedule: '@every 1s', older_than: 1s, time_zone: Europe/Madrid}")
	slack := s.channel()
	s.apollo.Set("alder.example", alder(10, "farming", "Spain"))
	s.enrich(0, s.write("leads.csv", "email,title\na@alder.example,Manager\n"))
	s.hubspot.Edit("a@alder.example", map[string]string{"industry": "Fishing"})
	s.apollo.Set("alder.example", alder(700, "forestry", "Spain"))
	s.serve()
	eventually(t, "the new headcount", func() bool { return s.hubspot.Contact("a@alder.example")["leadline_employees"] == "700" })
	eventually(t, "the risen tier", func() bool { return len(slack.Messages()) == 2 })
	equal(t, "the person's edit", s.hubspot.Contact("a@alder.example")["industry"], "Fishing")
	eventually(t, "two more runs", func() bool { return s.apollo.Credits() >= 4 })
	equal(t, "writes", s.hubspot.Writes(), 2)
	equal(t, "messages", len(slack.Messages()), 2)
}

func TestAThinCompanyIsUnknownThenRecheckedSooner(t *testing.T) {
	s := newSite(t, toHubSpot+"cache: {misses: 1ms}")
	s.apollo.Set("ivy.example", fake.Object{"name": "Ivy", "primary_domain": "ivy.example"})
	r := s.enrich(0, s.write("leads.csv", "email,title\na@ivy.example,CEO\nb@birch.example,CEO\n"))
	equal(t, "unknown", r.Tiers[lead.Unrated], 1)
	s.apollo.Set("ivy.example", fake.Object{"name": "Ivy", "primary_domain": "ivy.example", "estimated_num_employees": 900})
	s.run(0, "refresh")
	equal(t, "tier", s.hubspot.Contact("a@ivy.example")["leadline_tier"], "hot")
	equal(t, "look-ups of the company that was known", s.apollo.Asked()["birch.example"], 1)
	_, stderr := s.run(0, "refresh")
	contains(t, stderr, "No lead's facts are older than 90d")
}

func TestRefreshTakesInTheCRMsContacts(t *testing.T) {
	s := newSite(t, toHubSpot)
	s.hubspot.Edit("a@alder.example", map[string]string{"jobtitle": "CEO", "industry": "Fishing"})
	for _, rows := range []int{1, 0} {
		stdout, _ := s.run(0, "refresh", "--from", "hubspot", "--json")
		equal(t, "taken in", decode[service.Report](t, stdout).Enriched, rows)
	}
	contact := s.hubspot.Contact("a@alder.example")
	equal(t, "fields", contact["leadline_tier"]+" "+contact["industry"], "hot Fishing")
	s.run(1, "refresh", "--from", "slack")
}

func TestAStuckDemoRequestIsAnnouncedAnyway(t *testing.T) {
	s := newSite(t, demoForm+"destinations: {slack: {patience: 1ms}}")
	slack, hold := s.channel(), make(chan struct{})
	s.apollo.Misbehave(fake.Faults{Hold: hold})
	_, base := s.serve()
	s.wantHTTP(200, "POST", base+"/hooks/demo", formSecret, `{"email":"a@alder.example","message":"Forty vans"}`)
	eventually(t, "the early message", func() bool { return posted(slack, "Forty vans") == 1 })
	equal(t, "messages with facts", posted(slack, "alder Ltd"), 0)
	close(hold)
	eventually(t, "the full message", func() bool { return posted(slack, "alder Ltd") == 1 })
	equal(t, "messages", len(slack.Messages()), 2)
}

func TestTheCommandLineWorksBesideAService(t *testing.T) {
	s := newSite(t, toHubSpot)
	_, base := s.serve()
	eventually(t, "the workers", func() bool {
		stdout, _ := s.run(0, "status", "--json")
		return decode[service.Status](t, stdout).Workers == 1
	})
	file := s.list(20, 5)
	equal(t, "enriched", s.enrich(0, file).Enriched, 20)
	contains(t, s.wantHTTP(200, "GET", base+"/metrics", apiToken, ""), `vendor="apollo"`)
	s.configure(toHubSpot + "profile: Something else")
	_, stderr := s.run(1, "enrich", file)
	contains(t, stderr, "different pipeline settings")
}
