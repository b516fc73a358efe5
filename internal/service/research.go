package service

import (
	"context"

	"github.com/leadline/leadline/enrich/lookup"
)

// Lookup runs a named lookup within the day's budget. Its errors are lookup.ErrUnknown
// and lookup.ErrBadQuestions; a question that failed says so in the result.
func (s Service) Lookup(ctx context.Context, name string, questions []string) (lookup.Result, error) {
	l, err := s.Lookups.Get(name)
	if err != nil {
		return lookup.Result{}, err
	}
	return l.Run(ctx, s.Ledger.Cache(0, s.Worker.Budget), questions)
}

// LookupTools describes the lookups to outside agents. A tool's arguments are a lookup.Arguments.
func (s Service) LookupTools() []lookup.Definition { return s.Lookups.Tools() }

// Ask answers a question from the lookups, within the day's budget.
func (s Service) Ask(ctx context.Context, question string) (lookup.Reply, error) {
	asker, err := s.Asker()
	if err != nil {
		return lookup.Reply{}, err
	}
	return asker.Ask(ctx, s.Ledger.Cache(0, s.Worker.Budget), question)
}
