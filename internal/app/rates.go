package app

import (
	"github.com/leadline/leadline/crm/hubspot"
	"github.com/leadline/leadline/enrich/apollo"
	"github.com/leadline/leadline/enrich/model"
)

// published holds the limits of the vendors that a list calls many times.
var published = map[string]float64{
	"apollo":  apollo.PerSecond,
	"hubspot": hubspot.PerSecond,
	"model":   model.PerSecond,
}

// Rate returns the calls a second that a vendor is held to, or 0 for no limit.
func (a *App) Rate(vendor string) float64 {
	if limit, ok := a.Config.Limits[vendor]; ok {
		return limit
	}
	return published[vendor]
}
