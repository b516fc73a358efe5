package score_test

import (
	"strings"
	"testing"

	"github.com/leadline/leadline/enrich/score"
	"github.com/leadline/leadline/lead"
)

func TestScoreIsTheShareOfPointsDecided(t *testing.T) {
	rubric, err := score.New(score.Config{Tiers: score.Tiers{Hot: 70, Warm: 40}, Criteria: []score.Criterion{
		{Name: "size", Points: 30, When: "company.employees >= 50"},
		{Name: "fleet", Points: 40, Ask: "Fleet?"},
		{Name: "senior", Points: 20, When: `lead.seniority == "vp"`},
		{Name: "project", Points: 10, Ask: "Project?", About: score.AboutLead},
		{Name: "student", Points: -50, When: `lead.seniority == "entry"`},
	}})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name      string
		employees int
		seniority string
		fleet     lead.Verdict
		want      string
	}{
		{"all decided", 100, "manager", lead.Yes, "78 hot"},
		{"unknown is not low", 0, "vp", lead.Yes, "100 hot"},
		{"under half decided", 100, "", lead.Unknown, " unknown"},
		{"no model leaves questions out", 100, "", "", "100 hot"},
		{"zero is a score", 3, "manager", lead.No, "0 cold"},
		{"a penalty", 100, "entry", lead.Yes, "22 cold"},
		{"nothing known", 0, "", "", " unknown"},
	} {
		answers := score.Answers{}
		if c.fleet != "" {
			answers[score.AboutCompany] = map[string]score.Answer{"Fleet?": {Verdict: c.fleet}}
		}
		s := rubric.Score(&lead.Record{Company: lead.Company{Employees: c.employees}, Seniority: c.seniority}, answers)
		got := " " + string(s.Tier)
		if s.Value != nil {
			got = lead.Text(*s.Value) + got
		}
		if got != c.want || strings.Contains(s.Explain(), "project") {
			t.Errorf("%s: got %q (%s), want %q", c.name, got, s.Explain(), c.want)
		}
	}
}

func TestEveryMistakeIsReported(t *testing.T) {
	_, err := score.New(score.Config{Tiers: score.Tiers{Hot: 10, Warm: 40}, Criteria: []score.Criterion{
		{Name: "a", When: "true"}, {Name: "b", Points: 1}, {Name: "c", Points: 1, When: "score > 1"},
	}})
	for _, want := range []string{"score.tiers", "a: needs points", `b: needs either`, "own result"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
