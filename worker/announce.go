package worker

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/lead"
)

// bestShown is the leads that a digest names. Up to as many risen tiers get a message each instead.
const bestShown = 5

// announce posts an alert or a batch's digest.
func (w *Worker) announce(ctx context.Context, route Route, batch ledger.Batch, job ledger.Job) error {
	announcer, ok := route.Destination.(crm.Announcer)
	switch {
	case !ok:
		return nil
	case job.Kind == ledger.Alert:
		return announcer.Alert(ctx, job.Note)
	case batch.Cause != crm.List:
		return w.announceRises(ctx, route, announcer, batch)
	}
	digest := crm.Digest{Batch: batch.ID, Cause: batch.Cause, Source: batch.Source, Rows: batch.Rows, Duplicates: batch.Duplicates, Rejected: batch.Rejected}
	stages, errStages := w.Ledger.Stages(ctx, batch.ID)
	tiers, errTiers := w.Ledger.Tiers(ctx, batch.ID)
	best, errBest := w.Ledger.Best(ctx, batch.ID, bestShown)
	if err := errors.Join(errStages, errTiers, errBest); err != nil {
		return err
	}
	digest.Failed, digest.Tiers = stages[0].Failed, tiers
	digest.Best = slices.DeleteFunc(best, func(r lead.Record) bool { return !route.When.Holds(&r) })
	return announcer.Digest(ctx, digest)
}

// announceRises tells of the tiers that a refresh or a rescore raised, and is silent if there are none.
func (w *Worker) announceRises(ctx context.Context, route Route, announcer crm.Announcer, batch ledger.Batch) error {
	rises, err := w.Ledger.Rises(ctx, batch.ID)
	if err != nil {
		return err
	}
	digest := crm.Digest{Batch: batch.ID, Cause: batch.Cause, Source: batch.Source, Tiers: map[lead.Tier]int{}}
	var best []crm.Delivery
	for some := range slices.Chunk(rises, 1000) {
		emails := make([]string, len(some))
		for i, rise := range some {
			emails[i] = rise.Email
		}
		records, err := w.Ledger.Records(ctx, emails)
		if err != nil {
			return err
		}
		for _, rise := range some {
			if r := records[rise.Email]; r != nil && r.Score.Tier == rise.To && route.When.Holds(&r.Record) {
				d := w.delivery(batch, ledger.Job{Email: rise.Email}, &r.Record)
				d.PreviousTier = rise.From
				digest.Tiers[rise.To]++
				best = append(best, d)
			}
		}
		slices.SortStableFunc(best, func(a, b crm.Delivery) int { return cmp.Compare(*b.Record.Score.Value, *a.Record.Score.Value) })
		best = best[:min(len(best), bestShown+1)]
	}
	if len(best) <= bestShown {
		return cmp.Or(w.send(ctx, route, best)...)
	}
	for _, d := range best[:bestShown] {
		digest.Best = append(digest.Best, d.Record)
	}
	return announcer.Digest(ctx, digest)
}

// announceStuck has demo requests announced without enrichment once they have waited too long for it.
func (w *Worker) announceStuck(ctx context.Context) (err error) {
	for _, route := range w.Routes {
		if announcer, ok := route.Destination.(crm.Announcer); ok {
			err = errors.Join(err, w.Ledger.AnnounceStuck(ctx, route.Name, time.Now().Add(-announcer.Patience())))
		}
	}
	return err
}

// addLinks points each delivery to the CRM records that exist already. A message never waits for one.
func (w *Worker) addLinks(ctx context.Context, deliveries []crm.Delivery) {
	for _, route := range w.Routes {
		crmWithPages, ok := route.Destination.(interface {
			crm.Keeper
			crm.Linker
		})
		for i := 0; ok && i < len(deliveries); i++ {
			email := deliveries[i].Record.Lead.Email
			entries, _ := w.Ledger.Entries(ctx, crmWithPages.Syncs()[0].Name, []string{email}) // without them it goes out unlinked
			for _, e := range slices.Backward(entries[email]) {
				if e.RemoteID == "" {
					continue
				}
				if link := crmWithPages.Link(e.RemoteID); link.URL != "" {
					deliveries[i].Links = append(deliveries[i].Links, link)
				}
				break
			}
		}
	}
}
