package fake

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// HubSpot keeps contacts and companies. Results come back reversed, and only a
// create survives a bad row. It refuses any address that starts with "refused".
type HubSpot struct {
	*Vendor

	kinds  map[string]*hubspotKind
	lastID int
	writes int
	// links holds each contact's companies.
	links map[string][]string
	// searchable is the last id that the search has taken in, or negative when it does not lag.
	searchable int
	// autoCompanies is the account setting that makes a company for each new contact.
	autoCompanies bool
}

type hubspotKind struct {
	properties map[string]hubspotProperty
	records    map[string]map[string]string
	// unique finds a record by "property value".
	unique  map[string]string
	grouped bool
}

type hubspotProperty struct {
	Name    string          `json:"name"`
	Type    string          `json:"type"`
	Unique  bool            `json:"hasUniqueValue"`
	Options []hubspotOption `json:"options"`
}

type hubspotOption struct {
	Value string `json:"value"`
	Label string `json:"label"`
}

type hubspotInput struct {
	ID         string
	Properties map[string]string
	TraceID    string `json:"objectWriteTraceId"`
	// Associations belong to a create, and From and To to the calls for associations.
	Associations []struct{ To struct{ ID string } }
	From, To     struct{ ID string }
}

type hubspotBatch struct {
	IDProperty string
	Properties []string
	Inputs     []hubspotInput
}

// NewHubSpot starts an account with the built-in properties.
func NewHubSpot() *HubSpot {
	h := &HubSpot{Vendor: NewVendor(), kinds: map[string]*hubspotKind{}, links: map[string][]string{}, searchable: -1}
	for kind, names := range map[string]string{
		"contacts":  "email hs_additional_emails firstname lastname jobtitle phone company website industry country annualrevenue",
		"companies": "domain name description country city state phone website founded_year linkedin_company_page",
	} {
		h.kinds[kind] = &hubspotKind{properties: map[string]hubspotProperty{}, records: map[string]map[string]string{}, unique: map[string]string{}}
		for name := range strings.FieldsSeq(names) {
			h.kinds[kind].properties[name] = hubspotProperty{Name: name, Type: "string", Unique: name == "email"}
		}
	}
	h.Dropdown("contacts", "numemployees", "1-5", "5-25", "25-50", "50-100", "100-500", "500-1000", "1000+")
	h.Dropdown("companies", "industry", "FARMING", "DESIGN", "LOGISTICS")
	for _, name := range []string{"numberofemployees", "annualrevenue"} {
		h.kinds["companies"].properties[name] = hubspotProperty{Name: name, Type: "number"}
	}
	hubspotRoute(h, "GET /crm/properties/2026-09/{kind}", func(k *hubspotKind, _ *http.Request, _ struct{}) Reply {
		return Reply{Body: Object{"results": slices.Collect(maps.Values(k.properties))}}
	})
	hubspotRoute(h, "POST /crm/properties/2026-09/{kind}/groups", func(k *hubspotKind, _ *http.Request, _ struct{}) Reply {
		if k.grouped {
			return Reply{Status: http.StatusConflict, Body: hubspotProblem("OBJECT_ALREADY_EXISTS", "The group exists.", nil)}
		}
		k.grouped = true
		return Reply{Status: http.StatusCreated, Body: Object{}}
	})
	hubspotRoute(h, "POST /crm/properties/2026-09/{kind}", func(k *hubspotKind, _ *http.Request, p hubspotProperty) Reply {
		if _, exists := k.properties[p.Name]; exists {
			return Reply{Status: http.StatusConflict, Body: hubspotProblem("OBJECT_ALREADY_EXISTS", "The property exists.", nil)}
		}
		k.properties[p.Name] = p
		return Reply{Status: http.StatusCreated, Body: p}
	})
	hubspotRoute(h, "POST /crm/objects/2026-09/{kind}/batch/{verb}", h.batch)
	hubspotRoute(h, "GET /crm/objects/2026-09/{kind}", h.list)
	hubspotRoute(h, "POST /crm/objects/2026-09/{kind}/search", h.search)
	hubspotRoute(h, "POST /crm/associations/2026-09/{kind}/companies/batch/read", h.readLinks)
	hubspotRoute(h, "POST /crm/associations/2026-09/{kind}/companies/batch/associate/default", h.addLinks)
	return h
}

func hubspotRoute[In any](h *HubSpot, pattern string, handler func(*hubspotKind, *http.Request, In) Reply) {
	Handle(h.Vendor, pattern, func(r *http.Request, in In) Reply {
		if refusal, ok := Bearer(r); !ok {
			return refusal
		}
		return handler(h.kinds[r.PathValue("kind")], r, in)
	})
}

func hubspotProblem(category, message string, context Object) Object {
	return Object{"status": "error", "category": category, "message": message, "context": context}
}

func (h *HubSpot) batch(k *hubspotKind, r *http.Request, in hubspotBatch) Reply {
	verb := r.PathValue("verb")
	if refusal, ok := k.admit(verb, in); !ok {
		return refusal
	}
	var results, errs []Object
	for _, input := range slices.Backward(in.Inputs) {
		id := input.ID
		if in.IDProperty != "" {
			id = k.unique[in.IDProperty+" "+strings.ToLower(id)]
		}
		if problem := k.invalid(input); problem != nil {
			errs = append(errs, problem)
			continue
		}
		if verb != "create" && k.records[id] == nil {
			errs = append(errs, hubspotProblem("OBJECT_NOT_FOUND", "Could not get some objects.", Object{"ids": []string{input.ID}}))
			continue
		}
		if verb != "read" {
			h.writes++
			id = h.put(k, id, input.Properties)
		}
		if verb == "create" && k == h.kinds["contacts"] {
			h.place(id, input)
		}
		results = append(results, k.view(id, append(in.Properties, slices.Collect(maps.Keys(input.Properties))...)))
	}
	return hubspotResults(results, errs)
}

func hubspotResults(results, errs []Object) Reply {
	if len(errs) > 0 {
		return Reply{Status: http.StatusMultiStatus, Body: Object{"results": results, "errors": errs}}
	}
	return Reply{Body: Object{"results": results}}
}

// admit applies the rules that refuse a whole batch.
func (k *hubspotKind) admit(verb string, in hubspotBatch) (Reply, bool) {
	refuse := func(status int, problem Object) (Reply, bool) { return Reply{Status: status, Body: problem}, false }
	if len(in.Inputs) == 0 || len(in.Inputs) > 100 || in.IDProperty != "" && !k.properties[in.IDProperty].Unique {
		return refuse(http.StatusBadRequest, hubspotProblem("VALIDATION_ERROR", "A batch holds 1 to 100 inputs, by a unique property.", nil))
	}
	seen := map[string]bool{"": false}
	for _, input := range in.Inputs {
		key := input.ID + input.Properties["email"]
		if seen[key] {
			return refuse(http.StatusBadRequest, hubspotProblem("VALIDATION_ERROR", "Duplicate IDs found in batch input. IDs must be unique", nil))
		}
		seen[key] = key != ""
		for name, value := range input.Properties {
			if holder := k.unique[name+" "+value]; holder != "" && holder != input.ID {
				if verb == "update" {
					return refuse(http.StatusBadRequest, hubspotProblem("VALIDATION_ERROR", holder+" already has that value.", nil))
				}
				return refuse(http.StatusConflict, hubspotProblem("CONFLICT", "Contact already exists. Existing ID: "+holder, nil))
			}
		}
		if problem := k.invalid(input); problem != nil && verb == "update" {
			return refuse(http.StatusBadRequest, problem)
		}
	}
	return Reply{}, true
}

func (k *hubspotKind) invalid(input hubspotInput) Object {
	for name, value := range input.Properties {
		p, known := k.properties[name]
		_, errNumber := strconv.ParseFloat(value, 64)
		offered := slices.ContainsFunc(p.Options, func(o hubspotOption) bool { return o.Value == value })
		if !known || value != "" && (p.Type == "number" && errNumber != nil || p.Type == "enumeration" && !offered) || strings.HasPrefix(value, "refused") {
			problem := hubspotProblem("VALIDATION_ERROR", "Property values were not valid: "+value, Object{"objectWriteTraceId": []string{input.TraceID}})
			problem["errors"] = []Object{{"context": Object{"propertyName": []string{name}}}}
			return problem
		}
	}
	return nil
}

func (k *hubspotKind) view(id string, names []string) Object {
	view := make(Object, len(names))
	for _, name := range names {
		if view[name] = nil; k.records[id][name] != "" {
			view[name] = k.records[id][name]
		}
	}
	return Object{"id": id, "properties": view, "url": "https://app.hubspot.example/contacts/77/record/0-1/" + id}
}

func (h *HubSpot) put(k *hubspotKind, id string, properties map[string]string) string {
	if id == "" {
		h.lastID++
		id = strconv.Itoa(h.lastID)
		k.records[id] = map[string]string{}
	}
	for name, value := range properties {
		delete(k.unique, name+" "+k.records[id][name])
		if k.records[id][name] = value; k.properties[name].Unique && value != "" {
			k.unique[name+" "+value] = id
		}
	}
	for email := range strings.FieldsFuncSeq(properties["hs_additional_emails"], func(r rune) bool { return r == ';' }) {
		k.unique["email "+email] = id
	}
	return id
}

// Dropdown makes a property an enumeration.
func (h *HubSpot) Dropdown(kind, name string, values ...string) {
	p := hubspotProperty{Name: name, Type: "enumeration"}
	for _, value := range values {
		p.Options = append(p.Options, hubspotOption{value, value})
	}
	h.Locked(func() { h.kinds[kind].properties[name] = p })
}

// Edit sets a contact's properties as a person would, and creates the contact if need be.
func (h *HubSpot) Edit(email string, properties map[string]string) {
	h.Locked(func() {
		k := h.kinds["contacts"]
		h.put(k, h.put(k, k.unique["email "+email], map[string]string{"email": email}), properties)
	})
}

// Delete removes a contact.
func (h *HubSpot) Delete(email string) {
	h.Locked(func() {
		k := h.kinds["contacts"]
		delete(k.records, k.unique["email "+email])
		delete(k.unique, "email "+email)
	})
}

// Contact returns a contact's properties, or nil.
func (h *HubSpot) Contact(email string) (properties map[string]string) {
	h.Locked(func() { k := h.kinds["contacts"]; properties = maps.Clone(k.records[k.unique["email "+email]]) })
	return properties
}

// Count returns the number of records of a kind.
func (h *HubSpot) Count(kind string) (n int) {
	h.Locked(func() { n = len(h.kinds[kind].records) })
	return n
}

// Writes returns the number of records that calls have created or updated.
func (h *HubSpot) Writes() (n int) {
	h.Locked(func() { n = h.writes })
	return n
}
