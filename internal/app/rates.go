package app

import (
	"github.com/leadline/leadline/crm/hubspot"
	"github.com/leadline/leadline/crm/salesforce"
	"github.com/leadline/leadline/crm/sheets"
	"github.com/leadline/leadline/crm/webhook"
	"github.com/leadline/leadline/enrich/apollo"
	"github.com/leadline/leadline/enrich/model"
	"github.com/leadline/leadline/enrich/pdl"
)

// published holds the limits of the vendors that a list calls many times.
var published = map[string]float64{
	"apollo":     apollo.PerSecond,
	"hubspot":    hubspot.PerSecond,
	"pdl":        pdl.PerSecond,
	"salesforce": salesforce.PerSecond,
	"sheets":     sheets.PerSecond,
	"webhook":    webhook.PerSecond,
	"model":      model.PerSecond,
}

// Rate returns the calls a second that a vendor is held to, or 0 for no limit.
func (a *App) Rate(vendor string) float64 {
	if limit, ok := a.Config.Limits[vendor]; ok {
		return limit
	}
	return published[vendor]
}
