package crm

import (
	"context"
	"errors"
	"fmt"
)

// Store is one kind of record at a destination, such as HubSpot's contacts.
// It only reads and writes; Sync decides what.
type Store interface {
	// Find returns the records that exist, by key, with the mapped fields' current values.
	Find(ctx context.Context, keys []string) (map[string]Remote, error)
	// Mapping returns the fields of a record that Find returned, or of a new one when its ID is empty.
	Mapping(Remote) Mapping
	// Fit spells a value as the field takes it, or says why it cannot. It is called after Find.
	Fit(target Remote, field, value string) (string, error)
	// Write creates and updates records, and returns one result per write, in order.
	// It never repeats a create on its own: after a lost reply, Sync reads first.
	Write(ctx context.Context, writes []Write) []Result
}

// FieldFinder is a Store that can also read fields that are not mapped.
// An undo can then repair what a mapping did after it has been corrected.
type FieldFinder interface {
	// FindFields is Find with the current values of these fields.
	FindFields(ctx context.Context, keys, fields []string) (map[string]Remote, error)
}

// Converter is a Store whose records can turn into another kind, as a Salesforce Lead does into a Contact.
type Converter interface {
	// SameKind reports whether two ids are of one kind of record.
	SameKind(a, b string) bool
}

// Remote is a record as the destination has it now.
type Remote struct {
	ID     string
	Values map[string]string
}

// Write sets some fields of one record.
type Write struct {
	Key string
	// ID is empty to create the record.
	ID string
	// Values holds only the fields to change. An empty one clears the field, which only an undo asks for.
	Values map[string]string
}

// Result is the outcome of a Write. Err is a fault, a *FieldError or ErrStale.
type Result struct {
	ID  string
	Err error
}

// FieldError is a destination's refusal of some values. Sync writes the record again without them.
type FieldError struct {
	Fields []string
	Reason string
}

func (e *FieldError) Error() string { return fmt.Sprintf("%v refused: %s", e.Fields, e.Reason) }

// ErrStale means that the record was created, deleted or merged since Find. Sync reads it again.
var ErrStale = errors.New("the record changed while it was being written")
