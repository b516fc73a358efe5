// Package score applies a rubric: free rules over facts, and questions that a model answers.
package score

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/leadline/leadline/lead"
	"github.com/leadline/leadline/rule"
)

// Config is the "score" section of a pipeline file.
type Config struct {
	Criteria []Criterion `yaml:"criteria"`
	Tiers    Tiers       `yaml:"tiers"`
}

// Criterion earns its points when its rule holds or its question is answered yes.
// Negative points are a penalty: they lower the score and add nothing to the total.
type Criterion struct {
	Name   string  `yaml:"name"`
	Points int     `yaml:"points"`
	When   string  `yaml:"when"`
	Ask    string  `yaml:"ask"`
	About  Subject `yaml:"about"`
}

// Subject is what a question is about.
type Subject string

// A question about the lead is answered from their message.
const (
	AboutCompany Subject = "company"
	AboutLead    Subject = "lead"
)

// Tiers holds the lowest score of each tier.
type Tiers struct {
	Hot  int `yaml:"hot"`
	Warm int `yaml:"warm"`
}

// Default favours senior people with a need. It adds the company's size when a provider
// can tell it, and the company's fit when there is a profile of what the user sells.
func Default(hasHeadcounts, hasProfile bool) Config {
	c := Config{Tiers: Tiers{Hot: 70, Warm: 40}}
	if hasHeadcounts {
		c.Criteria = []Criterion{
			{Name: "size", Points: 25, When: "company.employees >= 50"},
			{Name: "large", Points: 10, When: "company.employees >= 500"},
		}
	}
	c.Criteria = append(c.Criteria,
		Criterion{Name: "decision_maker", Points: 15, When: `lead.seniority in ["c_level", "vp", "director"]`},
		Criterion{Name: "manager_or_above", Points: 15, When: `lead.seniority in ["c_level", "vp", "director", "manager"]`},
		Criterion{Name: "intent", Points: 20, About: AboutLead, Ask: "Does the message describe a need, a project or a wish to buy?"},
	)
	if hasProfile {
		c.Criteria = append(c.Criteria, Criterion{Name: "fit", Points: 35, Ask: "Is the company a likely buyer of what the seller offers?"})
	}
	return c
}

// Rubric is a checked Config.
type Rubric struct {
	criteria []criterion
	tiers    Tiers
	version  string
}

type criterion struct {
	Criterion
	when *rule.Condition
}

// New checks a rubric and reports all of its mistakes at once.
func New(c Config) (*Rubric, error) {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", c))
	r := &Rubric{tiers: c.Tiers, version: fmt.Sprintf("%x", sum[:4])}
	var errs []error
	if t := c.Tiers; t.Warm < 0 || t.Warm > t.Hot || t.Hot > 100 {
		errs = append(errs, fmt.Errorf("score.tiers: need 0 <= warm (%d) <= hot (%d) <= 100", t.Warm, t.Hot))
	}
	for i, each := range c.Criteria {
		if err := r.add(each); err != nil {
			errs = append(errs, fmt.Errorf("score.criteria[%d] %s: %w", i, each.Name, err))
		}
	}
	return r, errors.Join(errs...)
}

func (r *Rubric) add(c Criterion) error {
	switch {
	case c.Name == "" || slices.ContainsFunc(r.criteria, func(o criterion) bool { return o.Name == c.Name }):
		return errors.New("needs a name of its own")
	case c.Points == 0:
		return errors.New("needs points")
	case (c.When == "") == (c.Ask == ""):
		return errors.New(`needs either "when" or "ask"`)
	case c.About == "":
		c.About = AboutCompany
	case c.About != AboutCompany && c.About != AboutLead:
		return errors.New(`"about" must be company or lead`)
	}
	when, err := rule.CompileCondition(c.When)
	if err != nil {
		return err
	}
	for _, f := range when.Facts() {
		if slices.Contains([]string{"score", "tier", "reasons"}, f.Name) {
			return fmt.Errorf("cannot use %s, which is the rubric's own result", f.Name)
		}
	}
	r.criteria = append(r.criteria, criterion{c, when})
	return nil
}

// Version changes whenever the rubric does.
func (r *Rubric) Version() string { return r.version }

// Questions lists what a model must answer about a subject.
func (r *Rubric) Questions(about Subject) []string {
	var questions []string
	for _, c := range r.criteria {
		if c.Ask != "" && c.About == about && !slices.Contains(questions, c.Ask) {
			questions = append(questions, c.Ask)
		}
	}
	return questions
}

// Facts lists the facts that the rules read.
func (r *Rubric) Facts() []lead.Fact {
	var facts []lead.Fact
	for _, c := range r.criteria {
		facts = append(facts, c.when.Facts()...)
	}
	return facts
}

// Answer is a model's reply to one question.
type Answer struct {
	Verdict lead.Verdict `json:"verdict"`
	Why     string       `json:"reason"`
}

// Answers holds replies by subject and question. A question that is missing is left out of the total.
type Answers map[Subject]map[string]Answer

// Score returns the points earned as a share of the points decided.
// With under half of the points decided there is no score.
func (r *Rubric) Score(record *lead.Record, answers Answers) lead.Score {
	s := lead.Score{Tier: lead.Unrated, Rubric: r.version}
	var total, decided, earned int
	for _, c := range r.criteria {
		answer, counts := answers[c.About][c.Ask]
		if c.when != nil {
			answer, counts = Answer{c.when.Judge(record), evidence(c.when, record)}, true
		}
		if !counts {
			continue
		}
		s.Reasons = append(s.Reasons, lead.Reason{Name: c.Name, Points: c.Points, Verdict: answer.Verdict, Why: answer.Why})
		total += max(c.Points, 0)
		if answer.Verdict != lead.Unknown {
			decided += max(c.Points, 0)
		}
		if answer.Verdict == lead.Yes {
			earned += c.Points
		}
	}
	if decided == 0 || 2*decided < total {
		return s
	}
	value := (100*max(earned, 0) + decided/2) / decided
	s.Value = &value
	switch {
	case value >= r.tiers.Hot:
		s.Tier = lead.Hot
	case value >= r.tiers.Warm:
		s.Tier = lead.Warm
	default:
		s.Tier = lead.Cold
	}
	return s
}

// evidence shows the known facts behind a rule's verdict.
func evidence(when *rule.Condition, record *lead.Record) string {
	var parts []string
	for _, f := range when.Facts() {
		if v := f.Get(record); v != nil {
			part := f.Name[strings.IndexByte(f.Name, '.')+1:] + " " + lead.Clip(lead.Text(v), 60)
			if !slices.Contains(parts, part) {
				parts = append(parts, part)
			}
		}
	}
	return strings.Join(parts, ", ")
}
