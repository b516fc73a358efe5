package lookup

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/leadline/leadline/lead"
	"github.com/leadline/leadline/rule"
)

var placeholder = regexp.MustCompile(`\$\{([^{}]*)\}`)

// template is a question with expressions in it, as in "What does ${company.name} sell?".
type template struct {
	// text surrounds the values, so it has one more element.
	text   []string
	values []*rule.Expr
	facts  []lead.Fact
}

func parseTemplate(source string) (template, error) {
	t := template{text: placeholder.Split(source, -1)}
	if strings.TrimSpace(source) == "" {
		return t, errors.New("a question is empty")
	}
	if strings.ContainsAny(strings.Join(t.text, ""), "{}") {
		return t, fmt.Errorf("in %q: write a fact as ${company.name}", source)
	}
	for _, match := range placeholder.FindAllStringSubmatch(source, -1) {
		value, err := rule.Compile(match[1])
		if err != nil {
			return t, err
		}
		t.values, t.facts = append(t.values, value), append(t.facts, value.Facts()...)
	}
	return t, nil
}

// render returns the question for a record, or "" when a fact that it needs is unknown.
func (t template) render(r *lead.Record) string {
	text := t.text[0]
	for i, value := range t.values {
		filled := strings.TrimSpace(lead.Text(value.Value(r)))
		if filled == "" && unscored(r) && slices.ContainsFunc(value.Facts(), enriched) {
			filled = "?"
		}
		if filled == "" {
			return ""
		}
		text += lead.Clip(filled, MaxQuestionLength*3/4) + t.text[i+1] // a long message leaves room for the question
	}
	return lead.Clip(strings.TrimSpace(text), MaxQuestionLength)
}

// unscored reports whether a record's facts are still to be bought. Only a dry run
// passes such a record, to learn the most that its brief could cost.
func unscored(r *lead.Record) bool { return r.Score.Tier == "" }

func enriched(f lead.Fact) bool { return !strings.HasPrefix(f.Name, "lead.") }

// personal reports whether the question can differ between colleagues.
func (t template) personal() bool {
	return slices.ContainsFunc(t.facts, func(f lead.Fact) bool { return !strings.HasPrefix(f.Name, "company.") && f.Name != "summary" })
}

// names reports whether the question names the company or the person, and so could find a namesake.
func (t template) names() bool {
	naming := []string{
		"company.name", "company.domain", "company.description", "company.linkedin", "summary",
		"lead.company", "lead.website", "lead.email", "lead.name", "lead.first_name", "lead.last_name",
	}
	return slices.ContainsFunc(t.facts, func(f lead.Fact) bool { return slices.Contains(naming, f.Name) })
}
