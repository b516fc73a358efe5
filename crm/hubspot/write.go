package hubspot

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/lead"
)

// pending is a write and the place for its result.
type pending struct {
	crm.Write
	// company, if set, is linked to a contact that the write creates.
	company string
	result  *crm.Result
}

// Write implements crm.Store.
func (o *objects) Write(ctx context.Context, writes []crm.Write) []crm.Result {
	return o.writeAll(ctx, writes, nil)
}

// writeAll is Write with each key's company.
func (o *objects) writeAll(ctx context.Context, writes []crm.Write, company map[string]string) []crm.Result {
	results := make([]crm.Result, len(writes))
	byVerb := map[string][]pending{}
	for i, w := range writes {
		verb := "update"
		if w.ID == "" {
			verb = "create"
		}
		byVerb[verb] = append(byVerb[verb], pending{w, company[w.Key], &results[i]})
	}
	for verb, rows := range byVerb {
		for some := range slices.Chunk(rows, BatchSize) {
			o.write(ctx, verb, some)
		}
	}
	return results
}

func (o *objects) write(ctx context.Context, verb string, rows []pending) {
	request := batchRequest{Inputs: make([]input, len(rows))}
	for i, row := range rows {
		// An update never sends the address: it could replace a contact's primary address with a secondary one.
		request.Inputs[i] = input{ID: row.ID, Properties: row.Values, TraceID: "row-" + lead.Text(i)}
		if row.ID == "" {
			request.Inputs[i].Properties = maps.Clone(row.Values)
			request.Inputs[i].Properties[o.key] = row.Key
			request.Inputs[i].Associations = worksAt(row.company)
		}
	}
	var reply batchReply
	err := o.api.http.JSON(ctx, http.MethodPost, o.batchPath(verb), request, &reply)
	o.learnPages(reply.Results)
	switch p, status := problemIn(err); {
	case status == http.StatusConflict:
		err = crm.ErrStale
	case !fault.Is(err, fault.KindBadRow):
	case len(rows) > 1:
		// One bad row refuses the whole call, and nothing was written. Halving finds it.
		o.write(ctx, verb, rows[:len(rows)/2])
		o.write(ctx, verb, rows[len(rows)/2:])
		return
	case p.Message != "":
		err = o.rowError(p)
	}
	outcomes := make(map[string]crm.Result, 2*len(rows))
	for _, obj := range reply.Results {
		outcomes[obj.ID], outcomes[strings.ToLower(obj.Properties[o.key])] = crm.Result{ID: obj.ID}, crm.Result{ID: obj.ID}
	}
	for _, p := range reply.Errors {
		for _, name := range slices.Concat(p.Context.IDs, p.Context.TraceIDs) {
			outcomes[name] = crm.Result{Err: o.rowError(p)}
		}
	}
	delete(outcomes, "")
	for i, row := range rows {
		// A row that the reply does not mention is settled by reading it again.
		*row.result = cmp.Or(crm.Result{Err: err}, outcomes[request.Inputs[i].TraceID], outcomes[row.ID], outcomes[row.Key], crm.Result{Err: crm.ErrStale})
	}
}

func (o *objects) rowError(p problem) error {
	switch names, taken := p.properties(), strings.Contains(p.Message, "already has that value"); {
	case p.Category == "OBJECT_NOT_FOUND" || p.Category == "CONFLICT" || taken && (len(names) == 0 || slices.Contains(names, o.key)):
		return crm.ErrStale
	case len(names) > 0:
		return &crm.FieldError{Fields: names, Reason: "hubspot: " + o.explain(p)}
	case p.Category == "VALIDATION_ERROR" || p.Category == "":
		return fault.BadRow("hubspot refused the record: %s", o.explain(p))
	}
	return fault.TryAgain("hubspot could not write the record: %s", o.explain(p))
}
