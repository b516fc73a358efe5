package service

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/internal/remote"
)

// rehearsalTime bounds the wait for destinations, since the cost is worth showing without them.
const rehearsalTime = 20 * time.Second

// StorePreview counts what a run would do to the records of one store, such as "hubspot/contacts".
type StorePreview struct {
	Store     string `json:"store"`
	Create    int    `json:"create"`
	Update    int    `json:"update"`
	Unchanged int    `json:"unchanged"`
	// Undecided records exist, and what changes in them depends on facts that are still to be bought.
	Undecided int `json:"undecided"`
	// Examples holds the first changes, those to existing records before the others.
	Examples []FieldChange `json:"examples,omitempty"`
	// Problem says why the store could not be read.
	Problem string `json:"problem,omitempty"`
}

// Rehearse completes an Estimate with Stores, by reading the destinations that keep records.
func (s Service) Rehearse(ctx context.Context, p *Preview) error {
	bounded, cancel := context.WithTimeout(ctx, rehearsalTime)
	defer cancel()
	keepings := s.keepings()
	p.Stores = make([]StorePreview, len(keepings))
	var wg sync.WaitGroup
	for i, k := range keepings {
		wg.Go(func() { p.Stores[i] = rehearse(bounded, k, p.sample) })
	}
	wg.Wait()
	return ctx.Err()
}

func rehearse(ctx context.Context, k keeping, sample []enrich.Result) StorePreview {
	sample = slices.DeleteFunc(slices.Clone(sample), func(r enrich.Result) bool { return !mayGo(k.Route, &r) })
	deliveries := make([]crm.Delivery, len(sample))
	for i, r := range sample {
		deliveries[i] = crm.Delivery{Cause: crm.List, Record: r.Record}
	}
	p := StorePreview{Store: k.Sync.Name}
	var steps []crm.Step
	if err := remote.Insist(ctx, func() (err error) { steps, err = k.Sync.Plan(ctx, deliveries); return err }); err != nil {
		p.Problem = err.Error()
		return p
	}
	var created []crm.Entry
	seen := map[string]bool{"": true}
	for i, step := range steps {
		complete := sample[i].Err == nil
		switch {
		case seen[step.Key]:
			continue
		case step.Created:
			if p.Create++; complete {
				created = append(created, step.Entry)
			}
		case !complete:
			p.Undecided++
		case len(step.Writes()) > 0:
			p.Update++
		default:
			p.Unchanged++
		}
		if seen[step.Key] = true; complete && !step.Created {
			p.Examples = examples(p.Examples, step.Entry)
		}
	}
	for _, e := range created {
		p.Examples = examples(p.Examples, e)
	}
	return p
}
