package lead_test

import (
	"strings"
	"testing"

	"github.com/leadline/leadline/lead"
)

func isAnn(email string) bool { return email == "ann@alder.example" }

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		"Ann <ANN@Alder.example>.":               "Ann <[erased]>.",
		"'ann@alder.example', bo@birch.example":  "'[erased]', bo@birch.example",
		"mailto:ann@alder.example.":              "mailto:[erased].",
		"name=Ann&email=ann%40alder.example&x=1": "name=Ann&email=[erased]&x=1",
		"jo.ann@alder.example":                   "jo.ann@alder.example",
		"o'ann@alder.example":                    "o'ann@alder.example",
		"ann@alder.example.example":              "ann@alder.example.example",
	} {
		if got := lead.Redact(text, isAnn); got != want {
			t.Errorf("Redact(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzRedact(f *testing.F) {
	f.Add("write to", "or bo@birch.example")
	f.Fuzz(func(t *testing.T, before, after string) {
		text := before + " ann@alder.example " + after
		if got := lead.Redact(text, isAnn); strings.Contains(got, " ann@alder.example ") {
			t.Errorf("the address is left in %q", got)
		}
		if got := lead.Redact(text, func(string) bool { return false }); got != text {
			t.Errorf("%q became %q with nothing to erase", text, got)
		}
	})
}
