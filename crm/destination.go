// Package crm holds what all destinations share: the Destination interface,
// field mappings, and the write policy that keeps people's edits safe.
package crm

import (
	"context"

	"github.com/leadline/leadline/lead"
)

// Destination receives finished records. Calls may be concurrent, but never for the same address.
type Destination interface {
	// Deliver returns one error per delivery, in order: nil when it is done, else a
	// fault. A delivery can be repeated after a crash or a lost reply.
	Deliver(ctx context.Context, deliveries []Delivery) []error
	// Check tests access and the mapping without writing. It returns advice that
	// does not stop deliveries, and all the problems that would.
	Check(ctx context.Context) (advice []string, err error)
	// Facts lists the facts that its fields read, so that providers fetch them.
	Facts() []lead.Fact
}

// Delivery is one record on its way to one destination.
type Delivery struct {
	// ID is the same each time that the delivery is repeated.
	ID     string
	Batch  int64
	Cause  Cause
	Record lead.Record

	// The rest is set only for an Announcer.

	// Early marks a demo request whose enrichment is stuck. Its record holds only the lead.
	Early bool
	// PreviousTier is the tier before a refresh or rescore raised it.
	PreviousTier lead.Tier
	// Links lead to the person's record in each CRM that has it already.
	Links []Link
}

// Cause is the kind of batch that a delivery belongs to.
type Cause string

// A list and a demo request are submissions. Refresh and rescore only revisit known leads.
const (
	List    Cause = "list"
	Request Cause = "request"
	Refresh Cause = "refresh"
	Rescore Cause = "rescore"
)

// Submitted reports whether someone handed in the lead, which alone may create a record.
func (c Cause) Submitted() bool { return c == List || c == Request }

// Settings are the keys that every destination takes in a pipeline file.
type Settings struct {
	// When limits the destination to the records for which it holds.
	When string `yaml:"when"`
	// Fields maps the destination's fields to expressions, on top of its defaults. An empty one drops a default.
	Fields map[string]string `yaml:"fields"`
}

// Repeat returns err n times, for a failure that concerns a whole call.
func Repeat(err error, n int) []error {
	errs := make([]error, n)
	for i := range errs {
		errs[i] = err
	}
	return errs
}
