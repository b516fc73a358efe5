package crm

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/lead"
)

// rounds bounds how often one call reads and writes again after a stale read or a refused value.
const rounds = 4

// Sync brings a Store's records in line with ours, under the write policy.
type Sync struct {
	// Name identifies the store in the journal, such as "hubspot/contacts". It must never change.
	Name    string
	Store   Store
	Journal Journal
	// Key returns the key of a record in this store, or "" if it has none there. The default is the email address.
	Key func(*lead.Record) string
}

// Keeper is a Destination that keeps records, whose changes can be previewed and undone.
type Keeper interface {
	Destination
	Syncs() []*Sync
}

// Step is what a delivery needs.
type Step struct {
	// Entry is what would be recorded. Without changes and unless Created, there is nothing to do.
	Entry
	// late confirms an earlier write whose reply was lost.
	late *Entry
	// known is set when the journal already links the key to this record.
	known bool
}

// Writes returns the values that the step sends.
func (s *Step) Writes() map[string]string {
	values := make(map[string]string, len(s.Changes))
	for _, c := range s.Changes {
		if c.Outcome == Written {
			values[c.Field] = c.New
		}
	}
	return values
}

// Plan reads the destination and returns one step per delivery, in order. It writes nothing.
func (s *Sync) Plan(ctx context.Context, deliveries []Delivery) ([]Step, error) {
	keys := make([]string, len(deliveries))
	for i := range deliveries {
		if keys[i] = deliveries[i].Record.Lead.Email; s.Key != nil {
			keys[i] = s.Key(&deliveries[i].Record)
		}
	}
	remotes, history, err := s.read(ctx, slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(keys))), func(key string) bool { return key == "" }))
	if err != nil {
		return nil, err
	}
	steps := make([]Step, len(deliveries))
	taken := map[string]bool{}
	for i, key := range keys {
		if key == "" {
			continue
		}
		remote, exists := remotes[key]
		steps[i].Entry = Entry{Batch: deliveries[i].Batch, Store: s.Name, Key: key, RemoteID: remote.ID, At: time.Now()}
		// Two keys can be one record, which a call may name only once.
		if steps[i].known = taken[key] || taken["id "+remote.ID]; steps[i].known || !exists && !deliveries[i].Cause.Submitted() {
			continue
		}
		taken[key], taken["id "+remote.ID] = true, exists
		s.plan(&steps[i], &deliveries[i].Record, remote, history[key])
	}
	return steps, nil
}

// read returns the records and their entries, as of one moment.
func (s *Sync) read(ctx context.Context, keys []string) (map[string]Remote, map[string][]Entry, error) {
	if len(keys) == 0 {
		return nil, nil, nil
	}
	before, err := s.Journal.Entries(ctx, s.Name, keys)
	if err != nil {
		return nil, nil, err
	}
	remotes, err := s.Store.Find(ctx, keys)
	if err != nil || s.Key == nil {
		return remotes, before, err
	}
	// Leads share this key, so another call may have written during Find. What Find saw is
	// from before or after that write, and both are ours, just as after a lost reply.
	history, err := s.Journal.Entries(ctx, s.Name, keys)
	for key, entries := range history {
		for i, e := range entries {
			entries[i].Confirmed = slices.ContainsFunc(before[key], func(b Entry) bool { return b.ID == e.ID && b.Confirmed })
		}
	}
	return remotes, history, err
}

func (s *Sync) plan(step *Step, record *lead.Record, remote Remote, history []Entry) {
	if step.Created = remote.ID == ""; !step.Created && len(history) > 0 {
		if last := &history[len(history)-1]; !last.Confirmed && arrived(last, remote) {
			last.Confirmed, last.RemoteID, step.late = true, remote.ID, last
		}
		step.known = history[len(history)-1].RemoteID == remote.ID
	}
	if c, ok := s.Store.(Converter); ok && !step.Created {
		history = inherited(history, func(id string) bool { return id == "" || c.SameKind(id, remote.ID) })
	}
	memories := recall(history)
	for _, field := range s.Store.Mapping(remote) {
		m := memories[field.Name]
		if step.Created {
			m = memory{last: m.last}
		}
		value := strings.TrimSpace(lead.Text(field.Expr.Value(record)))
		if value == "" {
			continue
		}
		want, err := s.Store.Fit(remote, field.Name, value)
		switch refusedBefore := m.last.Outcome == Dropped && m.last.New == want; {
		case err != nil:
			if dropped := (Change{Field: field.Name, New: value, Outcome: Dropped, Why: err.Error()}); dropped != m.last {
				step.Changes = append(step.Changes, dropped)
			}
		case refusedBefore && strings.HasPrefix(m.last.Why, refused):
		default:
			if change, ok := decide(field, remote.Values[field.Name], want, m); ok {
				step.Changes = append(step.Changes, change)
			}
		}
	}
}

// refused starts the reason for a value that passed Fit and was still turned down. It is not sent again.
const refused = "refused: "

// arrived reports whether the record shows any value of an unconfirmed write.
func arrived(e *Entry, remote Remote) bool {
	return slices.ContainsFunc(e.Changes, func(c Change) bool { return c.Outcome == Written && Same(c.New, remote.Values[c.Field]) })
}

// Deliver applies deliveries and returns one result each, in order. A result's
// ID is empty when there is no record and none may be created.
func (s *Sync) Deliver(ctx context.Context, deliveries []Delivery) []Result {
	results := make([]Result, len(deliveries))
	open := make([]int, len(deliveries))
	for i := range open {
		open[i] = i
	}
	for round := 1; len(open) > 0; round++ {
		some := make([]Delivery, len(open))
		for n, i := range open {
			some[n] = deliveries[i]
		}
		var again []int
		for n, result := range s.round(ctx, some) {
			_, badField := errors.AsType[*FieldError](result.Err)
			switch results[open[n]] = result; {
			case !badField && !errors.Is(result.Err, ErrStale):
			case round < rounds:
				again = append(again, open[n])
			default:
				results[open[n]].Err = fault.TryAgain("%w", result.Err)
			}
		}
		open = again
	}
	return results
}

// Errors returns the errors of results, as Destination.Deliver does.
func Errors(results []Result) []error {
	errs := make([]error, len(results))
	for i, r := range results {
		errs[i] = r.Err
	}
	return errs
}

// round records the old and intended values, writes, and records the outcome.
// A crash between any two of these still leaves us knowing our own values.
func (s *Sync) round(ctx context.Context, deliveries []Delivery) []Result {
	results := make([]Result, len(deliveries))
	steps, err := s.Plan(ctx, deliveries)
	if err != nil {
		return slices.Repeat([]Result{{Err: err}}, len(deliveries))
	}
	var before, sent []*Entry
	var writes []Write
	for i := range steps {
		step := &steps[i]
		if step.late != nil {
			before = append(before, step.late)
		}
		values := step.Writes()
		step.Confirmed = !step.Created && len(values) == 0
		if !step.Confirmed {
			sent, writes = append(sent, &step.Entry), append(writes, Write{Key: step.Key, ID: step.RemoteID, Values: values})
		}
		if !step.Confirmed || len(step.Changes) > 0 || step.RemoteID != "" && !step.known {
			before = append(before, &step.Entry)
		}
	}
	if err := s.Journal.Save(ctx, before); err != nil {
		return slices.Repeat([]Result{{Err: err}}, len(deliveries))
	}
	outcomes := make(map[string]Result, len(writes))
	if len(writes) > 0 {
		for n, result := range s.Store.Write(ctx, writes) {
			outcomes[writes[n].Key] = settle(sent[n], result)
		}
		if err := s.Journal.Save(context.WithoutCancel(ctx), sent); err != nil {
			return slices.Repeat([]Result{{Err: err}}, len(deliveries))
		}
	}
	for i, step := range steps {
		var wrote bool
		if results[i], wrote = outcomes[step.Key]; !wrote {
			results[i].ID = step.RemoteID
		}
	}
	return results
}

// settle puts a write's result into its entry.
func settle(e *Entry, result Result) Result {
	if result.Err == nil {
		e.Confirmed, e.RemoteID = true, result.ID
		return result
	}
	bad, isField := errors.AsType[*FieldError](result.Err)
	if !isField && !errors.Is(result.Err, ErrStale) && !fault.Is(result.Err, fault.KindBadRow) {
		return result // it may have been written
	}
	// Nothing was written, so the entry keeps only what we learned.
	dropped := false
	for i, c := range e.Changes {
		if isField && c.Outcome == Written && slices.Contains(bad.Fields, c.Field) {
			e.Changes[i].Outcome, e.Changes[i].Why, dropped = Dropped, refused+bad.Reason, true
		}
	}
	e.Created, e.Changes = false, slices.DeleteFunc(e.Changes, func(c Change) bool { return c.Outcome == Written })
	if isField && !dropped {
		result.Err = fault.BadRow("%s", bad.Reason)
	}
	return result
}
