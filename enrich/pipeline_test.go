package enrich_test

import (
	"strings"
	"testing"
	"time"

	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/lead"
)

func TestANameAloneIsNotALowScoreAndGetsNoSummary(t *testing.T) {
	r := newRig(t)
	model := r.addModel()
	r.apollo.Set("ivy.example", fake.Object{"name": "Ivy"})
	record := r.record(lead.Lead{Email: "a@ivy.example", Title: "Intern"})
	facts(t, record, map[string]string{"company.name": "Ivy", "score": "", "tier": "unknown", "summary": ""})
	equal(t, "source", record.SourceOf("company.name"), "apollo, "+record.Company.FetchedAt.Format(time.DateOnly))
	equal(t, "model calls", calls(model.Vendor), 0)
}

func TestADisputedHeadcountIsShownAndNotScored(t *testing.T) {
	r := newRig(t)
	r.addModel()
	r.apollo.Set("alder.example", fake.Object{"name": "Alder", "estimated_num_employees": 3})
	disputed := r.record(lead.Lead{Email: "a@alder.example", Title: "CEO", CompanySize: "51-200"})
	noted(t, disputed.Score.Notes, "the lead says 51-200, apollo says 3")
	facts(t, disputed, map[string]string{"company.employees": "3", "score": "100"})
	facts(t, r.record(lead.Lead{Email: "b@alder.example", Title: "CEO", CompanySize: "1-10"}), map[string]string{"score": "65", "notes": ""})
}

func TestASummaryMayClaimOnlyWhatTheFactsSay(t *testing.T) {
	for summary, kept := range map[string]bool{
		"A haulier with 120 staff.":       true,
		"A haulier with 900 staff.":       false,
		"A haulier that raised Series B.": false,
	} {
		t.Run(summary, func(t *testing.T) {
			r := newRig(t)
			r.addModel().Script(fake.Completion(`{"summary":"`+summary+`","q1":{"reason":"Runs 40 trucks.","verdict":"yes"}}`, "stop"))
			record := r.record(lead.Lead{Email: "a@alder.example"})
			equal(t, "an invented figure in the reasons", strings.Contains(record.Score.Explain(), "40 trucks"), false)
			if kept {
				equal(t, "summary", record.Summary, summary)
				equal(t, "source", record.SourceOf("summary"), r.Model.Name())
				return
			}
			equal(t, "summary", record.Summary, "alder moves freight.")
			equal(t, "source", record.SourceOf("summary"), "apollo")
			noted(t, record.Score.Notes, "claimed more than the facts say")
		})
	}
}

func TestBadModelOutputEndsInAMarkedFallback(t *testing.T) {
	prose := fake.Completion("Sure! Here is my view.", "stop")
	for name, second := range map[string]fake.Reply{
		"cut off":       fake.Completion(`{"summary":"A haul`, "length"),
		"broken":        fake.Completion(`{"summary":"A haul`, "stop"),
		"wrong verdict": fake.Completion(`{"summary":"A haulier.","q1":{"reason":"","verdict":"maybe"}}`, "stop"),
		"no answer":     fake.Completion(`{"summary":"A haulier."}`, "stop"),
		"filtered":      fake.Completion("", "content_filter"),
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			model := r.addModel()
			model.Script(prose, second)
			for range 2 {
				record := r.record(lead.Lead{Email: "a@alder.example", Title: "CEO"})
				facts(t, record, map[string]string{"status": "enriched", "company.employees": "120", "summary": "alder moves freight.", "score": "85"})
				noted(t, record.Score.Notes, "no usable reply")
			}
			equal(t, "model calls", calls(model.Vendor), 2)
			equal(t, "credits", r.apollo.Credits(), 1)
		})
	}
}

func TestOneBadModelReplyIsTriedAgain(t *testing.T) {
	r := newRig(t)
	r.addModel().Script(fake.Completion("Sure!", "stop"))
	facts(t, r.record(lead.Lead{Email: "a@alder.example"}), map[string]string{"summary": "A scripted sentence.", "notes": ""})
}

func TestTheModelSeesNoPersonAndNoCRMNote(t *testing.T) {
	r := newRig(t)
	model := r.addModel()
	r.record(lead.Lead{Email: "okoro@alder.example", LastName: "Okoro"})
	prompt := strings.ToLower(strings.Join(model.Prompts(), ""))
	for text, want := range map[string]bool{"moves freight": true, "okoro": false, "private crm note": false} {
		equal(t, text+" in the prompt", strings.Contains(prompt, text), want)
	}
}
