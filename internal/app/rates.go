package app

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/leadline/leadline/crm/hubspot"
	"github.com/leadline/leadline/crm/salesforce"
	"github.com/leadline/leadline/crm/sheets"
	"github.com/leadline/leadline/crm/slack"
	"github.com/leadline/leadline/crm/webhook"
	"github.com/leadline/leadline/enrich/apollo"
	"github.com/leadline/leadline/enrich/lookup/airtable"
	"github.com/leadline/leadline/enrich/lookup/linkup"
	"github.com/leadline/leadline/enrich/model"
	"github.com/leadline/leadline/enrich/pdl"
	"github.com/leadline/leadline/internal/remote"
)

// published lists every vendor, with its default calls a second or 0 for no limit.
var published = map[string]float64{
	"airtable":   airtable.PerSecond,
	"apollo":     apollo.PerSecond,
	"hubspot":    hubspot.PerSecond,
	"linkup":     linkup.PerSecond,
	"model":      model.PerSecond,
	"pdl":        pdl.PerSecond,
	"salesforce": salesforce.PerSecond,
	"sheets":     sheets.PerSecond,
	"slack":      slack.PerSecond,
	"supabase":   0,
	"webhook":    webhook.PerSecond,
	"website":    0,
}

// Rate returns the calls a second that a vendor is held to, or 0 for no limit.
func (a *App) Rate(vendor string) float64 {
	if limit, ok := a.Config.Limits[vendor]; ok {
		return limit
	}
	return published[vendor]
}

func (a *App) gate(vendor string) *remote.Gate { return a.gates.New(vendor, a.Rate(vendor)) }

func (a *App) checkLimits() error {
	var errs []error
	for _, vendor := range slices.Sorted(maps.Keys(a.Config.Limits)) {
		if _, known := published[vendor]; !known {
			errs = append(errs, fmt.Errorf("limits.%s: there is no such vendor; there are %v", vendor, slices.Sorted(maps.Keys(published))))
		} else if !(a.Config.Limits[vendor] >= 0) {
			errs = append(errs, fmt.Errorf("limits.%s must be 0 or more", vendor))
		}
	}
	if b := a.Config.Budget; b.Credits != nil && !(*b.Credits >= 0) || b.USD != nil && !(*b.USD >= 0) {
		errs = append(errs, errors.New("budget: amounts must be 0 or more"))
	}
	return errors.Join(errs...)
}
