package hubspot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/lead"
)

// otherEmails holds a contact's secondary addresses. A read ignores it for other objects.
const otherEmails = "hs_additional_emails"

// objects is a crm.Store for one kind of object, identified by a unique property.
type objects struct {
	api     *api
	kind    string
	key     string
	mapping crm.Mapping
	schema  *schema
	// pages is the address of a record's page, less the record's id.
	pages atomic.Pointer[string]
}

func newObjects(a *api, kind, key string, defaults, fields map[string]string) (*objects, error) {
	mapping, err := crm.NewMapping(defaults, fields)
	if source, set := fields[key]; set && source != defaults[key] {
		err = errors.Join(err, fmt.Errorf("fields.%s cannot be mapped: it identifies the record", key))
	}
	return &objects{api: a, kind: kind, key: key, mapping: mapping, schema: newSchema(a, kind, key, mapping)}, err
}

type input struct {
	ID           string            `json:"id,omitempty"`
	Properties   map[string]string `json:"properties,omitempty"`
	TraceID      string            `json:"objectWriteTraceId,omitempty"`
	Associations []association     `json:"associations,omitempty"`
}

type batchRequest struct {
	IDProperty string   `json:"idProperty,omitempty"`
	Properties []string `json:"properties,omitempty"`
	Inputs     []input  `json:"inputs"`
}

type object struct {
	ID         string            `json:"id"`
	Properties map[string]string `json:"properties"`
	URL        string            `json:"url"`
}

func (o object) remote() crm.Remote { return crm.Remote{ID: o.ID, Values: o.Properties} }

// batchReply lists rows in any order, and can hold errors under any 2xx status.
type batchReply struct {
	Results []object  `json:"results"`
	Errors  []problem `json:"errors"`
}

func (o *objects) batchPath(verb string) string { return o.api.path("objects", o.kind+"/batch/"+verb) }

// learnPages takes the address of records' pages from the first reply that has one.
func (o *objects) learnPages(results []object) {
	if len(results) == 0 {
		return
	}
	if pages, ok := strings.CutSuffix(results[0].URL, results[0].ID); ok && strings.HasPrefix(pages, "https://") {
		o.pages.CompareAndSwap(nil, &pages)
	}
}

// keys returns every key that leads to an object. A contact can have several addresses.
func (o *objects) keys(obj object) []string {
	return strings.FieldsFunc(strings.ToLower(obj.Properties[o.key]+";"+obj.Properties[otherEmails]), func(r rune) bool { return r == ';' })
}

// Find implements crm.Store.
func (o *objects) Find(ctx context.Context, keys []string) (map[string]crm.Remote, error) {
	return o.FindFields(ctx, keys, o.mapping.Names())
}

// FindFields implements crm.FieldFinder.
func (o *objects) FindFields(ctx context.Context, keys, fields []string) (map[string]crm.Remote, error) {
	defined, err := o.schema.load(ctx)
	found := make(map[string]crm.Remote, len(keys))
	if _, exists := defined[o.key]; err != nil || !exists && strings.HasPrefix(o.key, ownPrefix) { // the first delivery creates it
		return found, err
	}
	records, err := o.read(ctx, o.key, keys, slices.Concat(fields, []string{o.key, otherEmails}))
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
		var reply batchReply
		err := o.api.read(ctx, o.batchPath("read"), batchRequest{IDProperty: idProperty, Properties: properties, Inputs: inputs(some)}, &reply)
		if err = cmp.Or(err, o.unread(reply.Errors)); err != nil {
			return nil, err
		}
		found = append(found, reply.Results...)
	}
	o.learnPages(found)
	return found, nil
}

// unread returns a fault unless all that a read complains of is that something does not exist.
func (o *objects) unread(problems []problem) error {
	for _, p := range problems {
		if p.Category != "OBJECT_NOT_FOUND" && p.Detail != "crm.associations.NO_ASSOCIATIONS_FOUND" {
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

func (o *objects) explain(p problem) string { return lead.Clip(o.api.http.Redact(p.Message), 300) }
