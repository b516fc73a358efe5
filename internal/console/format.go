package console

import (
	"cmp"
	"html/template"
	"net/url"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/lead"
)

var english = message.NewPrinter(language.English)

var funcs = template.FuncMap{
	"number": whole, "count": count, "credits": credits, "dollars": dollars, "cost": cost, "label": label, "labels": labels,
	"clip": lead.Clip, "leadPath": leadPath, "hasPrefix": strings.HasPrefix, "tierBars": tierBars,
}

// whole writes any kind of number with thousands separators.
func whole(n any) string { return english.Sprint(number.Decimal(n, number.MaxFractionDigits(0))) }

// count writes "1 lead" and "2 leads".
func count(n any, thing string) string {
	if text := whole(n); text != "1" {
		return text + " " + thing + "s"
	}
	return "1 " + thing
}

func credits(n float64) string { return count(n, "credit") }

func dollars(usd float64) string {
	if usd > 0 && usd < 0.01 {
		return english.Sprintf("$%.4f", usd)
	}
	return english.Sprintf("$%.2f", usd)
}

// cost is empty when nothing was paid, or the prices are not known.
func cost(c enrich.Cost) string {
	var parts []string
	if c.Credits > 0 {
		parts = append(parts, credits(c.Credits))
	}
	if c.USD > 0 {
		parts = append(parts, dollars(c.USD))
	}
	return strings.Join(parts, " and ")
}

// roughly rounds a wait up, to no more precision than an estimate has.
func roughly(d time.Duration) string {
	switch {
	case d < 55*time.Second:
		return count(5*int(d/(5*time.Second)+1), "second")
	case d < 90*time.Minute:
		return count(int((d+time.Minute-1)/time.Minute), "minute")
	}
	return count(d.Hours(), "hour")
}

// spellings holds the names that label cannot make from the identifier.
var spellings = map[string]string{
	"enrich": "Enrichment", "hubspot": "HubSpot", "sheets": "Google Sheets", "pdl": "People Data Labs", "linkedin": "LinkedIn",
	"list": "Upload", "request": "Form or API", "not_found": "Company not found", "personal_email": "Personal address",
	"title": "Job title", "name": "Full name", "company.name": "Company name",
}

// label turns an identifier, such as company.funding_stage or hubspot/contacts, into words.
func label(name any) string {
	id := lead.Text(name)
	if store, object, ok := strings.Cut(id, "/"); ok {
		return label(store) + " " + object
	}
	last := id[strings.LastIndexByte(id, '.')+1:]
	letters := []rune(strings.ReplaceAll(last, "_", " "))
	if len(letters) > 0 {
		letters[0] = unicode.ToUpper(letters[0])
	}
	return cmp.Or(spellings[id], spellings[last], string(letters))
}

func labels(names []string) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = label(name)
	}
	return strings.Join(words, ", ")
}

func leadPath(email string) string { return "/leads/" + url.PathEscape(email) }
