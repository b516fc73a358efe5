package lookup

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/lead"
)

// The longest title and content of an item, in characters.
const maxTitle, maxContent = 200, 20_000

// NothingFound is the message of an answer without results.
const NothingFound = "Nothing was found for this question."

// Result pairs each question with what was found, in the order asked.
type Result struct {
	Lookup  string   `json:"lookup"`
	Answers []Answer `json:"answers"`
}

// Answer has either Results or a Message that says why there are none.
type Answer struct {
	Question string `json:"question"`
	Status   Status `json:"status"`
	Results  []Item `json:"results,omitempty"`
	Message  string `json:"message,omitempty"`
	// Err is the cause of Failed.
	Err error `json:"-"`
}

// Status says how a question fared.
type Status string

// Nothing means that the source was searched; Failed, that it could not be.
const (
	Found   Status = "found"
	Nothing Status = "nothing"
	Failed  Status = "failed"
)

// Has reports whether any answer has the status.
func (r Result) Has(status Status) bool {
	return slices.ContainsFunc(r.Answers, func(a Answer) bool { return a.Status == status })
}

// Err returns the cause of the first failed answer, or nil.
func (r Result) Err() error {
	for _, a := range r.Answers {
		if a.Err != nil {
			return a.Err
		}
	}
	return nil
}

func newAnswer(q Question, found enrich.Bought[[]Item]) Answer {
	switch {
	case found.Err != nil:
		return Answer{Question: q.Text, Status: Failed, Message: "The lookup failed: " + cause(found.Err), Err: found.Err}
	case len(found.Value) == 0:
		return Answer{Question: q.Text, Status: Nothing, Message: NothingFound}
	}
	return Answer{Question: q.Text, Status: Found, Results: found.Value}
}

func cause(err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return "it took too long"
	}
	return err.Error()
}

// trim drops empty items and cuts long ones.
func trim(items []Item) (kept []Item) {
	for _, item := range items {
		if content := strings.TrimSpace(item.Content); content != "" {
			kept = append(kept, Item{lead.Clip(strings.TrimSpace(item.Title), maxTitle), lead.Clip(content, maxContent)})
		}
	}
	return kept
}

// maxEvidence bounds the content in one prompt to the large model, in characters.
const maxEvidence = 3 * maxContent

// evidence is what the large model gets of some answers: each item once, and all of them within maxEvidence.
func evidence(answers []Answer) string {
	count := 0
	for _, a := range answers {
		count += len(a.Results)
	}
	answers, seen := slices.Clone(answers), map[Item]bool{}
	for i := range answers {
		items := slices.Clone(answers[i].Results)
		for j, item := range items {
			if items[j].Content = lead.Clip(item.Content, maxEvidence/count); seen[item] {
				items[j].Content = "(given above)"
			}
			seen[item] = true
		}
		answers[i].Results = items
	}
	return encode(answers)
}

// encode writes JSON for a model, which should read "R&D" and not its escape.
func encode(value any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // only strings and numbers, which cannot fail
	return strings.TrimSpace(b.String())
}
