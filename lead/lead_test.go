package lead_test

import (
	"math"
	"testing"

	"github.com/leadline/leadline/lead"
)

func TestParseEmail(t *testing.T) {
	for text, want := range map[string]string{
		"\u00a0Ana.Ruiz+x@Oak.example ": "ana.ruiz+x@oak.example",
		"o'neil@oak.example":            "o'neil@oak.example",
		"Ruiz, Ana <a@oak.example>":     "a@oak.example",
		"a@müller.example":              "a@müller.example",
		"a@oak":                         "",
		"a@oak..example":                "",
		"a@oak.example.":                "a@oak.example",
		"a@10.0.0.1":                    "",
		"a b@oak.example":               "",
		"a@oak.example, b@oak.example":  "",
	} {
		if got, _ := lead.ParseEmail(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestEverySpellingOfADomainGivesOneKey(t *testing.T) {
	for _, text := range []string{"cedar.example", "https://www.cedar.example/", "CEDAR.example/about", "a@eu.mail.cedar.example", "http://cedar.example:8080?x=a@b"} {
		if got := lead.Domain(text); got != "cedar.example" {
			t.Errorf("%q: got %q", text, got)
		}
	}
	for _, text := range []string{"", "none", "we have no site", "http://10.0.0.1/"} {
		if got := lead.Domain(text); got != "" {
			t.Errorf("%q: got %q, want none", text, got)
		}
	}
}

func TestHeadcount(t *testing.T) {
	for text, want := range map[string][2]int{
		"51-200": {51, 200}, "51 – 200 employees": {51, 200}, "1,200": {1200, 1200}, "1.001 bis 5.000": {1001, 5000},
		"1000+": {1000, math.MaxInt32}, "10k+": {10000, math.MaxInt32}, "<10": {0, 10}, "many": {}, "9-5": {},
	} {
		if low, high, _ := lead.Headcount(text); [2]int{low, high} != want {
			t.Errorf("%q: got %d to %d, want %v", text, low, high, want)
		}
	}
}
