package service

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/internal/ledger"
)

// companyStep is the step under which providers book their look-ups of domains.
const companyStep = "company"

// Outlay is what a run would use.
type Outlay struct {
	// Credits is the cost if every look-up finds a match. MostCredits is higher when a miss goes on to a dearer provider.
	Credits     float64 `json:"credits"`
	MostCredits float64 `json:"most_credits"`
	ModelCalls  int     `json:"model_calls"`
	// ModelUSD prices those calls like the last 30 days', and is 0 without any.
	// MostModelUSD is a ceiling, and is 0 when the model's prices are not known.
	ModelUSD     float64 `json:"model_usd"`
	MostModelUSD float64 `json:"most_model_usd"`
	// Seconds is roughly the time that the rate limits impose, and Slowest the vendor that sets it.
	Seconds float64 `json:"seconds"`
	Slowest string  `json:"slowest,omitempty"`
}

// outlay prices what a plan found missing. deliveries counts the leads for each destination.
func (s Service) outlay(ctx context.Context, wants map[enrich.Account]enrich.Want, deliveries map[string]int) (Outlay, error) {
	past, err := s.Ledger.DailySpend(ctx, time.Now().AddDate(0, 0, -30))
	var o Outlay
	calls := map[string]float64{}
	for account, want := range wants {
		perCall, most := 1, want.Most.Credits
		if i := slices.IndexFunc(s.Pipeline.Providers, func(p enrich.Provider) bool { return p.Terms().Name == account.Vendor }); i >= 0 && account.Step == companyStep {
			perCall = max(s.Pipeline.Providers[i].Terms().PerCall, 1)
			for _, next := range s.Pipeline.Providers[i+1:] {
				most = max(most, float64(want.Keys)*next.Terms().Credits)
			}
		}
		calls[account.Vendor] += math.Ceil(float64(want.Keys) / float64(perCall))
		o.Credits, o.MostCredits, o.MostModelUSD = o.Credits+want.Most.Credits, o.MostCredits+most, o.MostModelUSD+want.Most.USD
		if account.Vendor == "model" {
			o.ModelCalls += want.Keys
			// What so many answers cost is what the cache would save by having them.
			o.ModelUSD += ledger.Saved(past, ledger.Spend{Account: account, Hits: want.Keys}).USD
		}
	}
	for _, route := range s.Worker.Routes {
		chunks := math.Ceil(float64(deliveries[route.Name]) / float64(route.BatchSize))
		switch d := route.Destination.(type) {
		case crm.Announcer: // a list is one digest
		case crm.Keeper:
			calls[route.Name] += chunks * 2 * float64(len(d.Syncs())) // a read and a write
		default:
			calls[route.Name] += float64(deliveries[route.Name])
		}
	}
	// The vendors are called side by side, so the slowest sets the time.
	for _, vendor := range slices.Sorted(maps.Keys(calls)) {
		if rate := s.Rate(vendor); rate > 0 && calls[vendor]/rate > o.Seconds {
			o.Seconds, o.Slowest = calls[vendor]/rate, vendor
		}
	}
	return o, err
}
