package console

import (
	"cmp"
	"errors"
	"net/http"
	"time"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/service"
	"github.com/leadline/leadline/lead"
)

// overviewDays is how far back the overview looks, today included.
const overviewDays = 30

type overviewView struct {
	service.Status
	Held   []ledger.Batch
	Recent []batchRow
	Chart  dayChart
	Tiers  map[lead.Tier]int
	// Today and Spent are what was paid, and Saved is what the cache's Hits would have cost.
	Today, Spent, Saved enrich.Cost
	Hits                int
	NextRefresh         time.Time
	Forms               []formRow
}

type formRow struct {
	Name, URL string
	ledger.FormDay
}

func (v overviewView) Troubled() bool {
	return v.Workers == 0 || len(v.Pauses)+len(v.Troubles)+len(v.Held) > 0
}

func (c *Console) overview(w http.ResponseWriter, r *http.Request) error {
	const recent = 5
	ctx, store := r.Context(), c.service.Ledger
	today := time.Now().UTC().Truncate(24 * time.Hour)
	first := today.AddDate(0, 0, 1-overviewDays)
	status, errStatus := c.service.Status(ctx)
	held, errHeld := store.HeldBatches(ctx, recent)
	activity, errActivity := store.Activity(ctx, first)
	spends, errSpend := store.DailySpend(ctx, first)
	forms, errForms := c.forms(r)
	if err := errors.Join(errStatus, errHeld, errActivity, errSpend, errForms); err != nil {
		return err
	}
	v := overviewView{
		Status: status, Held: held, Recent: batchRows(status.Batches[:min(recent, len(status.Batches))]), Forms: forms,
		Chart: newDayChart(first, overviewDays, activity.Daily), Tiers: activity.Tiers, NextRefresh: c.service.NextRefresh(),
	}
	for _, s := range spends {
		v.Spent, v.Saved, v.Hits = v.Spent.Add(s.Cost), v.Saved.Add(ledger.Saved(spends, s)), v.Hits+s.Hits
		if s.Day == today.Format(time.DateOnly) {
			v.Today = v.Today.Add(s.Cost)
		}
	}
	return render(w, r, "overview", v)
}

func (c *Console) forms(r *http.Request) (rows []formRow, err error) {
	origin := "http://" + r.Host
	if overHTTPS(r) {
		origin = "https://" + r.Host
	}
	for _, form := range c.service.Forms {
		day, err := c.service.Ledger.LatestFormDay(r.Context(), form.Name)
		if err != nil {
			return nil, err
		}
		rows = append(rows, formRow{form.Name, cmp.Or(form.URL, origin+"/hooks/"+form.Name), day})
	}
	return rows, nil
}

func (c *Console) retryAll(w http.ResponseWriter, r *http.Request) error {
	if _, err := c.service.Retry(r.Context(), 0); err != nil {
		return err
	}
	return seeOther(w, r, "/?done=retried")
}
