package rule_test

import (
	"strings"
	"testing"

	"github.com/leadline/leadline/lead"
	"github.com/leadline/leadline/rule"
)

// The record has no headcount, company or score.
var record = &lead.Record{
	Lead:      lead.Lead{Email: "a@oak.example", Extra: map[string]string{"Seats": "40", "Plan": "many"}},
	Company:   lead.Company{Name: "Oak", Keywords: []string{"freight"}},
	Seniority: "vp",
}

func TestAMissingFactIsUnknownNotFalse(t *testing.T) {
	for source, want := range map[string]lead.Verdict{
		`company.employees >= 50`:                           lead.Unknown,
		`company.employees < 50`:                            lead.Unknown,
		`not (company.employees >= 50)`:                     lead.Unknown,
		`company.country not in ["Spain"]`:                  lead.Unknown,
		`company.employees >= 50 or lead.seniority == "vp"`: lead.Yes,
		`company.employees >= 50 && lead.seniority == "vp"`: lead.Unknown,
		`company.employees >= 50 && lead.seniority != "vp"`: lead.No,
		`company.employees == nil`:                          lead.Yes,
		`company.country == nil`:                            lead.Yes,
		`(company.employees ?? 0) < 50`:                     lead.Yes,
		`"freight" in company.keywords`:                     lead.Yes,
		`any(company.keywords, # startsWith "fr")`:          lead.Yes,
		`lower(company.name) matches "^o\\w+$"`:             lead.Yes,
		`int(lead.extra["Seats"]) > 10`:                     lead.Yes,
		`int(lead.extra.Plan) > 10`:                         lead.Unknown,
		`score > 10`:                                        lead.Unknown,
	} {
		c, err := rule.CompileCondition(source)
		if err != nil {
			t.Errorf("%s: %v", source, err)
		} else if got := c.Judge(record); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}

func TestValues(t *testing.T) {
	for source, want := range map[string]any{
		`lead.company ?? company.name`: "Oak",
		`"https://" + company.domain`:  nil,
		`"Webinar"`:                    "Webinar",
		`lead.extra["Seats"]`:          "40",
	} {
		e, err := rule.Compile(source)
		if err != nil {
			t.Errorf("%s: %v", source, err)
		} else if got := e.Value(record); got != want {
			t.Errorf("%s: got %v, want %v", source, got, want)
		}
	}
}

func TestMistakesAreFoundAtTheStart(t *testing.T) {
	for source, want := range map[string]string{
		`company.size > 5`:        "no fact company.size; there are domain, name",
		`company.employees > "5"`: "mismatched types",
		`tier == "Hot"`:           "write hot or warm",
		`company.domain not in ["oak.example", "www.Fir.example"]`: "write fir.example",
		`employees > 5`:       "unknown name employees",
		`company.employees`:   "expected bool",
		`company.employees >`: "unexpected token",
	} {
		if _, err := rule.CompileCondition(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}
