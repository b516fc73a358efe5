package lookup

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/leadline/leadline/lead"
	"github.com/leadline/leadline/rule"
)

// Agenda says which leads get a brief, and what is asked about them.
type Agenda struct {
	when   *rule.Condition
	topics []topic
}

type topic struct {
	template
	lookup string
}

// NewAgenda checks a condition, which is hot leads if empty, and the question templates of each lookup.
func NewAgenda(when string, questions map[string][]string) (*Agenda, error) {
	condition, err := rule.CompileCondition(cmp.Or(when, `tier == "hot"`))
	a, errs := &Agenda{when: condition}, []error{err}
	if len(questions) == 0 {
		errs = append(errs, errors.New(`list the questions for each lookup under "lookups"`))
	}
	for _, name := range slices.Sorted(maps.Keys(questions)) {
		if n := len(questions[name]); n == 0 || n > MaxQuestions {
			errs = append(errs, fmt.Errorf("lookups.%s: give 1 to %d questions, not %d", name, MaxQuestions, n))
		}
		for _, source := range questions[name] {
			t, err := parseTemplate(source)
			if err != nil {
				errs = append(errs, fmt.Errorf("lookups.%s: %w", name, err))
			}
			a.topics = append(a.topics, topic{t, name})
		}
	}
	return a, errors.Join(errs...)
}

// Facts lists the facts that the agenda reads.
func (a *Agenda) Facts() []lead.Fact {
	facts := slices.Clone(a.when.Facts())
	for _, t := range a.topics {
		facts = append(facts, t.facts...)
	}
	return facts
}

// covers reports whether a record gets a brief, or may once it is scored.
func (a *Agenda) covers(r *lead.Record) bool {
	verdict := a.when.Judge(r)
	return verdict == lead.Yes || verdict == lead.Unknown && unscored(r)
}

// errand is one visit to a lookup. Colleagues share the one that their company owns.
type errand struct {
	lookup *Lookup
	owner  owner
}

// inquiry is a question on an errand.
type inquiry struct {
	errand
	Question
}

// inquiries returns the questions that can be asked about a record.
func (a *Agenda) inquiries(lookups Set, r *lead.Record) (all []inquiry) {
	for _, t := range a.topics {
		in := inquiry{errand{lookups[t.lookup], company(r)}, Question{Text: t.render(r)}}
		if t.personal() {
			in.owner = person(r)
		}
		if t.names() && in.lookup.Source.Terms().Public {
			if in.About = r.Domain; in.About == "" {
				continue // nothing would tell this company from its namesakes
			}
		}
		if in.Text != "" && !slices.Contains(all, in) {
			all = append(all, in)
		}
	}
	return all
}
