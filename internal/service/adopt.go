package service

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/lead"
	"github.com/leadline/leadline/worker"
)

// directory is a destination that can list its people.
type directory interface {
	Contacts(ctx context.Context) iter.Seq2[lead.Lead, error]
}

// Adopt starts a refresh of the contacts in a destination that the ledger lacks, or
// takes up one that is unfinished.
func (s Service) Adopt(ctx context.Context, name string) (ledger.Batch, error) {
	var source directory
	if i := slices.IndexFunc(s.Worker.Routes, func(r worker.Route) bool { return r.Name == name }); i >= 0 {
		source, _ = s.Worker.Routes[i].Destination.(directory)
	}
	if source == nil {
		return ledger.Batch{}, fmt.Errorf("cannot list the contacts of %q: only hubspot can, and the pipeline file must name it as a destination", name)
	}
	destinations := s.Config.Destinations.Named
	batch, _, err := s.Ledger.OpenBatch(ctx, ledger.Batch{
		Cause: crm.Refresh, Source: name, Destinations: destinations, Digest: fmt.Sprintf("adopt %s %q", name, destinations),
	})
	if err != nil || batch.State != ledger.Importing {
		return batch, err
	}
	var rows []ledger.Arrival
	line := batch.LastLine
	for l, err := range source.Contacts(ctx) {
		if err == nil {
			line, l.Source = line+1, name
			if rows = append(rows, ledger.Arrival{Line: line, Lead: l, Domain: s.Pipeline.Domain(l)}); len(rows) == importRows {
				rows, err = nil, s.adopt(ctx, batch, rows)
			}
		}
		if err != nil {
			return batch, err
		}
	}
	if err := s.adopt(ctx, batch, rows); err != nil {
		return batch, err
	}
	defer s.Worker.Wake()
	return batch, s.Ledger.Seal(ctx, batch.ID)
}

func (s Service) adopt(ctx context.Context, batch ledger.Batch, rows []ledger.Arrival) error {
	emails := make([]string, len(rows))
	for i, row := range rows {
		emails[i] = row.Lead.Email
	}
	known, err := s.Ledger.People(ctx, emails)
	rows = slices.DeleteFunc(rows, func(a ledger.Arrival) bool { return known[a.Lead.Email].Version > 0 })
	if err == nil {
		err = s.Admit(ctx, rows)
	}
	if err != nil {
		return err
	}
	return s.Ledger.Import(ctx, batch, rows)
}
