package worker

import (
	"slices"
	"time"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/lead"
	"github.com/leadline/leadline/rule"
)

// Route is a destination and how to feed it.
type Route struct {
	Name        string
	Destination crm.Destination
	// When, if set, limits it to some records.
	When *rule.Condition
	// BatchSize is the most deliveries in one call of Deliver.
	BatchSize int
	// Linger, if set, replaces the 5 s for which a list's deliveries wait to fill such a call.
	Linger time.Duration
	// Serial allows one such call at a time, across all workers.
	Serial bool
}

func (r Route) announces() bool { _, ok := r.Destination.(crm.Announcer); return ok }
func (r Route) keeps() bool     { _, ok := r.Destination.(crm.Keeper); return ok }

// wants reports whether a record gets a delivery. before is nil for a new lead, and changes are those since.
func (r Route) wants(cause crm.Cause, before, record *lead.Record, changes []lead.Change) bool {
	switch {
	case r.announces():
		return cause == crm.Request && r.When.Holds(record) // the rest goes into a digest
	case cause.Submitted() || before == nil:
		return r.When.Holds(record)
	}
	changed := len(changes) > 0 || !slices.Equal(before.Score.Reasons, record.Score.Reasons)
	if r.keeps() {
		// A record that no longer meets the condition must not keep its old score.
		return (changed || cause == crm.Refresh) && (r.When.Holds(record) || r.When.Holds(before))
	}
	return changed && r.When.Holds(record)
}

// route returns the zero Route for a destination that has left the pipeline file.
func (w *Worker) route(name string) (Route, bool) {
	if i := slices.IndexFunc(w.Routes, func(r Route) bool { return r.Name == name }); i >= 0 {
		return w.Routes[i], true
	}
	return Route{}, false
}
