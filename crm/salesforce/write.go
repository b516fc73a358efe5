package salesforce

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/fault"
)

// pending is a write and the place for its result.
type pending struct {
	crm.Write
	result *crm.Result
}

// Write implements crm.Store.
func (p *people) Write(ctx context.Context, writes []crm.Write) []crm.Result {
	results := make([]crm.Result, len(writes))
	var creates, updates []pending
	for i, w := range writes {
		if w.ID == "" {
			creates = append(creates, pending{w, &results[i]})
		} else {
			updates = append(updates, pending{w, &results[i]})
		}
	}
	// A call may change between objects only ten times, and ids start with their object.
	slices.SortFunc(updates, func(a, b pending) int { return strings.Compare(a.ID, b.ID) })
	for rows := range slices.Chunk(creates, BatchSize) {
		p.save(ctx, http.MethodPost, rows)
	}
	for rows := range slices.Chunk(updates, BatchSize) {
		p.save(ctx, http.MethodPatch, rows)
	}
	return results
}

func (p *people) save(ctx context.Context, method string, rows []pending) {
	request := struct {
		AllOrNone bool             `json:"allOrNone"`
		Records   []map[string]any `json:"records"`
	}{}
	for _, row := range rows {
		request.Records = append(request.Records, p.encode(row.Write))
	}
	client := p.api.http
	// We matched by address already. A rule that only finds the names alike must not stop the save.
	client.Timeout, client.Header = writeTimeout, http.Header{"Sforce-Duplicate-Rule-Header": {"allowSave=true"}}
	if method == http.MethodPatch {
		client.Header.Set("Sforce-Auto-Assign", "FALSE") // else assignment rules would hand the Lead to a new owner
	}
	var saved []struct {
		ID      string
		Success bool
		Errors  []problem
	}
	err := p.doubt(p.api.session.JSON(ctx, client, method, p.api.root+"/composite/sobjects", request, &saved))
	if fault.Is(err, fault.KindBadRow) && len(rows) > 1 {
		// One value that cannot be parsed refuses the whole call, and nothing was written. Halving finds it.
		p.save(ctx, method, rows[:len(rows)/2])
		p.save(ctx, method, rows[len(rows)/2:])
		return
	}
	if err == nil && len(saved) != len(rows) {
		err = fault.TryAgain("salesforce answered for %d of %d records", len(saved), len(rows))
	}
	for i, row := range rows {
		switch {
		case err != nil:
			row.result.Err = err
		case saved[i].Success:
			row.result.ID = saved[i].ID
		default:
			row.result.Err = p.rowError(saved[i].Errors)
		}
	}
}

func (p *people) encode(w crm.Write) map[string]any {
	o := p.objectOf(w.ID)
	fields := map[string]any{"attributes": map[string]string{"type": o.name}}
	for name, value := range w.Values {
		fields[name] = o.schema.Load().byName[name].encode(value)
	}
	if w.ID == "" {
		fields["Email"] = w.Key
	} else {
		fields["id"] = w.ID
	}
	for _, name := range []string{"LastName", "Company"} {
		if value, set := w.Values[name]; value == "" && (set || w.ID == "") {
			fields[name] = placeholder
		}
	}
	return fields
}

func (p *people) rowError(problems []problem) error {
	var reasons, fields []string
	for _, e := range problems {
		reason := p.api.http.Redact(e.String())
		switch e.StatusCode {
		case "ENTITY_IS_DELETED", "CANNOT_UPDATE_CONVERTED_LEAD":
			return crm.ErrStale
		case "UNABLE_TO_LOCK_ROW":
			return fault.TryAgain("salesforce is busy: %s", reason)
		case "STORAGE_LIMIT_EXCEEDED":
			return fault.NeedsPerson(p.api.http.Gate.Vendor, "the Salesforce org is full: %s", reason)
		case "DUPLICATES_DETECTED":
			// The record that the rule names has another address, so it may be a stranger's.
			return fault.BadRow("a Salesforce duplicate rule blocks this record, and nothing was merged; review it, then run leadline retry (%s)", reason)
		case "REQUIRED_FIELD_MISSING":
			return fault.BadRow("salesforce needs a field that has no value; map it in the pipeline file, then run leadline retry (%s)", reason)
		}
		reasons = append(reasons, reason)
		for _, name := range e.Fields {
			fields = append(fields, name, strings.TrimSuffix(name, "Code")) // a bad Country is blamed on CountryCode
		}
	}
	if len(fields) > 0 {
		return &crm.FieldError{Fields: slices.Compact(fields), Reason: "salesforce: " + strings.Join(reasons, "; ")}
	}
	return fault.BadRow("salesforce refused the record: %s", strings.Join(reasons, "; "))
}
