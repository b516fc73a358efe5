package hubspot

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/lead"
)

// objects is a crm.Store for one kind of object, identified by a unique property.
type objects struct {
	api     *api
	kind    string
	key     string
	mapping crm.Mapping
	schema  *schema
}

func newObjects(a *api, kind, key string, defaults, fields map[string]string) (*objects, error) {
	if fields[key] != "" {
		return nil, fmt.Errorf("fields.%s cannot be mapped: it identifies the record", key)
	}
	mapping, err := crm.NewMapping(defaults, fields)
	return &objects{api: a, kind: kind, key: key, mapping: mapping, schema: newSchema(a, kind, mapping)}, err
}

type input struct {
	ID         string            `json:"id,omitempty"`
	Properties map[string]string `json:"properties,omitempty"`
	TraceID    string            `json:"objectWriteTraceId,omitempty"`
}

type batchRequest struct {
	IDProperty string   `json:"idProperty,omitempty"`
	Properties []string `json:"properties,omitempty"`
	Inputs     []input  `json:"inputs"`
}

type object struct {
	ID         string            `json:"id"`
	Properties map[string]string `json:"properties"`
}

func (o object) remote() crm.Remote { return crm.Remote{ID: o.ID, Values: o.Properties} }

// batchReply lists rows in any order, and can hold errors under any 2xx status.
type batchReply struct {
	Results []object  `json:"results"`
	Errors  []problem `json:"errors"`
}

func (o *objects) batch(ctx context.Context, verb string, request batchRequest) (batchReply, error) {
	var reply batchReply
	err := o.api.http.JSON(ctx, http.MethodPost, o.api.path("objects", o.kind+"/batch/"+verb), request, &reply)
	return reply, err
}

// keys returns every key that leads to an object. A contact can have several addresses.
func (o *objects) keys(obj object) []string {
	return strings.Split(strings.ToLower(obj.Properties[o.key]+";"+obj.Properties["hs_additional_emails"]), ";")
}

// Find implements crm.Store.
func (o *objects) Find(ctx context.Context, keys []string) (map[string]crm.Remote, error) {
	return o.FindFields(ctx, keys, o.mapping.Names())
}

// FindFields implements crm.FieldFinder.
func (o *objects) FindFields(ctx context.Context, keys, fields []string) (map[string]crm.Remote, error) {
	defined, err := o.schema.load(ctx)
	found := make(map[string]crm.Remote, len(keys))
	if _, exists := defined[o.key]; !exists { // a key of our own, before the first delivery
		return found, err
	}
	records, err := o.read(ctx, o.key, keys, slices.Concat(fields, []string{o.key, "hs_additional_emails"}))
	for _, obj := range records {
		for _, key := range o.keys(obj) {
			found[key] = obj.remote()
		}
	}
	return found, err
}

// read returns the objects that exist among ids, which are values of a unique property or, without one, record ids.
func (o *objects) read(ctx context.Context, idProperty string, ids, properties []string) (found []object, err error) {
	for some := range slices.Chunk(ids, BatchSize) {
		reply, err := o.batch(ctx, "read", batchRequest{IDProperty: idProperty, Properties: properties, Inputs: inputs(some)})
		if err = cmp.Or(err, o.unread(reply.Errors)); err != nil {
			return nil, err
		}
		found = append(found, reply.Results...)
	}
	return found, nil
}

// unread returns a fault unless all that a read complains of is that something does not exist.
func (o *objects) unread(problems []problem) error {
	for _, p := range problems {
		if p.Category != "OBJECT_NOT_FOUND" {
			return fault.TryAgain("hubspot could not read %s: %s", o.kind, o.explain(p))
		}
	}
	return nil
}

func inputs(ids []string) []input {
	all := make([]input, len(ids))
	for i, id := range ids {
		all[i].ID = id
	}
	return all
}

// Mapping implements crm.Store.
func (o *objects) Mapping(crm.Remote) crm.Mapping { return o.mapping }

// Fit implements crm.Store.
func (o *objects) Fit(_ crm.Remote, field, value string) (string, error) {
	return o.schema.fit(field, value)
}

// pending is a write and the place for its result.
type pending struct {
	crm.Write
	result *crm.Result
}

// Write implements crm.Store.
func (o *objects) Write(ctx context.Context, writes []crm.Write) []crm.Result {
	results := make([]crm.Result, len(writes))
	byVerb := map[string][]pending{}
	for i, w := range writes {
		verb := "update"
		if w.ID == "" {
			verb = "create"
		}
		byVerb[verb] = append(byVerb[verb], pending{w, &results[i]})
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
		// An update never sends the key: it could replace a contact's primary address with a secondary one.
		request.Inputs[i] = input{ID: row.ID, Properties: row.Values, TraceID: "row-" + lead.Text(i)}
		if row.ID == "" {
			request.Inputs[i].Properties = maps.Clone(row.Values)
			request.Inputs[i].Properties[o.key] = row.Key
		}
	}
	reply, err := o.batch(ctx, verb, request)
	if fault.Is(err, fault.KindBadRow) && len(rows) > 1 {
		// One bad row refuses the whole call, and nothing was written. Halving finds it.
		o.write(ctx, verb, rows[:len(rows)/2])
		o.write(ctx, verb, rows[len(rows)/2:])
		return
	}
	if p, status := problemIn(err); status == http.StatusConflict {
		err = crm.ErrStale
	} else if fault.Is(err, fault.KindBadRow) && p.Message != "" {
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
	switch names := p.properties(); {
	case p.Category == "OBJECT_NOT_FOUND" || p.Category == "CONFLICT" || slices.Contains(names, o.key) && strings.Contains(p.Message, "already has that value"):
		return crm.ErrStale
	case len(names) > 0:
		return &crm.FieldError{Fields: names, Reason: "hubspot: " + o.explain(p)}
	case p.Category == "VALIDATION_ERROR" || p.Category == "":
		return fault.BadRow("hubspot refused the record: %s", o.explain(p))
	}
	return fault.TryAgain("hubspot could not write the record: %s", o.explain(p))
}

func (o *objects) explain(p problem) string { return lead.Clip(o.api.http.Redact(p.Message), 300) }
