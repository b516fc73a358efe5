// Package lookup answers questions from a catalogue, the web or a knowledge
// base, and keeps only what a reader needs. The pipeline's brief, the command
// line and outside agents all go through Lookup.
package lookup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/leadline/leadline/enrich"
)

// Limits of one call.
const (
	MaxQuestions = 10
	// MaxQuestionLength is in characters.
	MaxQuestionLength = 2000
)

// Errors that blame the caller.
var (
	ErrUnknown      = errors.New("there is no such lookup")
	ErrBadQuestions = errors.New("bad questions")
)

// Lookup is a source under the name that the user gave it. It is safe for concurrent use.
type Lookup struct {
	Name string
	// Description tells a model what the source holds. It replaces the source's own.
	Description string
	Source      Source
	// Basis identifies the source's settings, so that a change ends the reuse of its results.
	Basis string
	// Keep replaces the source's time for which a brief reuses results.
	Keep time.Duration
}

// Set holds the lookups of an installation by name.
type Set map[string]*Lookup

// Get returns a lookup, or ErrUnknown.
func (s Set) Get(name string) (*Lookup, error) {
	if l, ok := s[name]; ok {
		return l, nil
	}
	if len(s) == 0 {
		return nil, fmt.Errorf(`%w; add one under "lookups" in the pipeline file`, ErrUnknown)
	}
	return nil, fmt.Errorf("%w; there are %s", ErrUnknown, strings.Join(s.names(), ", "))
}

func (s Set) names() []string { return slices.Sorted(maps.Keys(s)) }

// Run answers the questions side by side. It books their cost in the cache and
// stores no result there. Its only error is ErrBadQuestions: other failures are in the answers.
func (l *Lookup) Run(ctx context.Context, cache enrich.Cache, texts []string) (Result, error) {
	questions, err := parseQuestions(texts)
	if err != nil {
		return Result{}, err
	}
	return Result{Lookup: l.Name, Answers: l.answer(ctx, unkept{cache}, nobody(), questions)}, nil
}

func parseQuestions(texts []string) ([]Question, error) {
	if len(texts) == 0 || len(texts) > MaxQuestions {
		return nil, fmt.Errorf("%w: give 1 to %d, not %d", ErrBadQuestions, MaxQuestions, len(texts))
	}
	questions := make([]Question, len(texts))
	for i, text := range texts {
		switch questions[i].Text = strings.TrimSpace(text); {
		case questions[i].Text == "":
			return nil, fmt.Errorf("%w: number %d is empty", ErrBadQuestions, i+1)
		case !utf8.ValidString(text):
			return nil, fmt.Errorf("%w: number %d is not UTF-8 text", ErrBadQuestions, i+1)
		case utf8.RuneCountInString(text) > MaxQuestionLength:
			return nil, fmt.Errorf("%w: number %d is longer than %d characters", ErrBadQuestions, i+1, MaxQuestionLength)
		}
	}
	return questions, nil
}

// answer is the one path from questions to answers.
func (l *Lookup) answer(ctx context.Context, cache enrich.Cache, o owner, questions []Question) []Answer {
	keyOf := func(q Question) string { return o.key("research", l.Basis, q.Text, q.About) }
	byKey := map[string]Question{}
	var keys []string
	for _, q := range questions {
		if key := keyOf(q); byKey[key] != q {
			byKey[key], keys = q, append(keys, key)
		}
	}
	bought := get(ctx, cache, l.purchase(byKey), keys)
	answers := make([]Answer, len(questions))
	for i, q := range questions {
		answers[i] = newAnswer(q, bought[keyOf(q)])
	}
	return answers
}

func (l *Lookup) purchase(byKey map[string]Question) enrich.Purchase[[]Item] {
	terms := l.Source.Terms()
	return enrich.Purchase[[]Item]{
		Account: terms.Account,
		PerCall: terms.PerCall,
		Turn:    l.Source.Turn,
		Most:    func(string) enrich.Cost { return terms.Most },
		Usable: func(_ string, _ []Item, savedAt time.Time) bool {
			return time.Since(savedAt) < cmp.Or(l.Keep, terms.Keep)
		},
		Buy: func(ctx context.Context, keys []string, _ map[string][]Item) (map[string][]Item, enrich.Cost, error) {
			questions := make([]Question, len(keys))
			for i, key := range keys {
				questions[i] = byKey[key]
			}
			found, cost, err := l.Source.Search(ctx, questions)
			values := map[string][]Item{}
			for _, key := range keys {
				if items, ok := found[byKey[key]]; ok || err == nil {
					values[key] = trim(items)
				}
			}
			return values, cost, err
		},
	}
}
