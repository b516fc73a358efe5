package console

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/lead"
)

type leadView struct{ ledger.Story }

type factRow struct{ Label, Value, Source string }

// facts lists the known facts whose names have a prefix.
func (v *leadView) facts(prefix string) (rows []factRow) {
	for _, f := range lead.Facts() {
		value := f.Get(&v.Record)
		if value == nil || !strings.HasPrefix(f.Name, prefix) || f.Name == "lead.name" || f.Name == "company.source" {
			continue
		}
		text := lead.Text(value)
		if _, isAmount := value.(float64); isAmount || f.Name == "company.employees" {
			text = whole(value)
		}
		rows = append(rows, factRow{label(f.Name), text, v.SourceOf(f.Name)})
	}
	return rows
}

func (v *leadView) CompanyFacts() []factRow { return v.facts("company.") }

func (v *leadView) PersonFacts() []factRow {
	rows := v.facts("lead.")
	for _, header := range slices.Sorted(maps.Keys(v.Lead.Extra)) {
		rows = append(rows, factRow{header, v.Lead.Extra[header], v.SourceOf(lead.ExtraFact(header).Name)})
	}
	return rows
}

// Stored reports whether the lead has been through the pipeline.
func (v *leadView) Stored() bool { return slices.Contains(ledger.RecordStatuses(), v.Status) }

// Busy reports whether work on the lead is still to come.
func (v *leadView) Busy() bool {
	return slices.ContainsFunc(v.Pending, func(p ledger.Pending) bool { return !p.Failed })
}

// conflict is a field in which a person's value stands instead of ours.
type conflict struct {
	Store string
	crm.Change
}

// Conflicts lists the fields whose latest visit kept a person's value.
func (v *leadView) Conflicts() (conflicts []conflict) {
	seen := map[[2]string]bool{}
	for _, entry := range slices.Backward(v.Writes) {
		for _, change := range entry.Changes {
			key := [2]string{entry.Store, change.Field}
			if !seen[key] && change.Outcome == crm.Kept {
				conflicts = append(conflicts, conflict{entry.Store, change})
			}
			seen[key] = true
		}
	}
	return conflicts
}

// event is one step of a lead's history. One of its last three fields is set.
type event struct {
	At       time.Time
	Batch    int64
	Touch    *ledger.Touch
	Revision *ledger.Revision
	Write    *crm.Entry
}

// Events lists touches, changes and writes, the latest first.
func (v *leadView) Events() (events []event) {
	for _, t := range v.Touches {
		events = append(events, event{At: t.At, Batch: t.Batch, Touch: &t})
	}
	for _, r := range v.History {
		events = append(events, event{At: r.At, Batch: r.Batch, Revision: &r})
	}
	for _, e := range v.Writes {
		if len(e.Changes) > 0 || e.Confirmed {
			events = append(events, event{At: e.At, Batch: e.Batch, Write: &e})
		}
	}
	slices.SortStableFunc(events, func(a, b event) int { return a.At.Compare(b.At) })
	slices.Reverse(events)
	return events
}

// story shows the person whom the path names, in one of the pages about them.
func (c *Console) story(page string) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		story, err := c.service.Show(r.Context(), r.PathValue("email"))
		if err != nil {
			return err
		}
		return render(w, r, page, &leadView{story})
	}
}

func (c *Console) refreshLead(w http.ResponseWriter, r *http.Request) error {
	email := r.PathValue("email")
	if _, err := c.service.RefreshLead(r.Context(), email); err != nil {
		return err
	}
	return seeOther(w, r, leadPath(email)+"?done=refreshed")
}

func (c *Console) forget(w http.ResponseWriter, r *http.Request) error {
	email, err := lead.ParseEmail(r.PathValue("email"))
	if err != nil {
		return ledger.ErrNotFound
	}
	// Closing the tab must not leave part of the person behind.
	done, err := c.service.Forget(context.WithoutCancel(r.Context()), email)
	if err != nil {
		return err
	}
	return render(w, r, "forgotten", done)
}
