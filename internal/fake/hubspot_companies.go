package fake

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

type hubspotSearch struct {
	FilterGroups []struct {
		Filters []struct {
			PropertyName, Operator string
			Values                 []string
		}
	}
	Properties []string
	Limit      int
	After      string
}

// ids lists the records, oldest first.
func (k *hubspotKind) ids() []string {
	return slices.SortedFunc(maps.Keys(k.records), func(a, b string) int { return atoi(a) - atoi(b) })
}

func atoi(text string) int {
	n, _ := strconv.Atoi(text) // an absent number is 0
	return n
}

// page answers with the first of some records, and names the next by its cursor.
func (k *hubspotKind) page(ids, properties []string, limit int, cursor func() string) Reply {
	results := []Object{}
	for _, id := range ids[:min(limit, len(ids))] {
		results = append(results, k.view(id, properties))
	}
	if len(ids) <= limit {
		return Reply{Body: Object{"results": results}}
	}
	return Reply{Body: Object{"results": results, "paging": Object{"next": Object{"after": cursor()}}}}
}

func (h *HubSpot) list(k *hubspotKind, r *http.Request, _ struct{}) Reply {
	query := r.URL.Query()
	ids := slices.DeleteFunc(k.ids(), func(id string) bool { return atoi(id) < atoi(query.Get("after")) })
	limit := min(atoi(query.Get("limit")), 100)
	return k.page(ids, strings.Split(query.Get("properties"), ","), limit, func() string { return ids[limit] })
}

// search takes one IN filter.
func (h *HubSpot) search(k *hubspotKind, r *http.Request, in hubspotSearch) Reply {
	f := in.FilterGroups[0].Filters[0]
	if r.ContentLength > 3000 || f.Operator != "IN" || len(f.Values) > 100 || in.Limit > 200 {
		return Reply{Status: http.StatusBadRequest, Body: hubspotProblem("VALIDATION_ERROR", "The search is too large.", nil)}
	}
	ids := slices.DeleteFunc(k.ids(), func(id string) bool {
		return !h.indexed(id) || !slices.Contains(f.Values, strings.ToLower(k.records[id][f.PropertyName]))
	})
	from := min(atoi(in.After), len(ids))
	return k.page(ids[from:], in.Properties, in.Limit, func() string { return strconv.Itoa(from + in.Limit) })
}

func (h *HubSpot) indexed(id string) bool { return h.searchable < 0 || atoi(id) <= h.searchable }

func (h *HubSpot) readLinks(_ *hubspotKind, _ *http.Request, in hubspotBatch) Reply {
	var results, errs []Object
	for _, input := range slices.Backward(in.Inputs) {
		var to []Object
		for _, company := range h.links[input.ID] {
			to = append(to, Object{"toObjectId": atoi(company)})
		}
		if to == nil {
			errs = append(errs, Object{"subCategory": "crm.associations.NO_ASSOCIATIONS_FOUND", "context": Object{"fromObjectId": []string{input.ID}}})
		} else {
			results = append(results, Object{"from": Object{"id": input.ID}, "to": to})
		}
	}
	return hubspotResults(results, errs)
}

func (h *HubSpot) addLinks(k *hubspotKind, _ *http.Request, in hubspotBatch) Reply {
	var errs []Object
	for _, input := range in.Inputs {
		if from, to := input.From.ID, input.To.ID; k.records[from] == nil || h.kinds["companies"].records[to] == nil {
			errs = append(errs, hubspotProblem("OBJECT_NOT_FOUND", "No such contact or company.", Object{"ids": []string{from, to}}))
		} else if !slices.Contains(h.links[from], to) {
			h.links[from] = append(h.links[from], to)
		}
	}
	return hubspotResults(nil, errs)
}

// place links a new contact. HubSpot's own matching goes by the search index, and so can miss a new company.
func (h *HubSpot) place(contact string, input hubspotInput) {
	for _, a := range input.Associations {
		h.links[contact] = append(h.links[contact], a.To.ID)
	}
	if !h.autoCompanies || len(h.links[contact]) > 0 {
		return
	}
	k := h.kinds["companies"]
	_, domain, _ := strings.Cut(h.kinds["contacts"].records[contact]["email"], "@")
	matches := slices.DeleteFunc(k.ids(), func(id string) bool { return !h.indexed(id) || k.records[id]["domain"] != domain })
	if len(matches) == 0 {
		matches = []string{h.put(k, "", map[string]string{"domain": domain})}
	}
	h.links[contact] = matches[:1]
}

// FreezeSearch keeps every record that is made from now on out of the search: the longest lag there can be.
func (h *HubSpot) FreezeSearch() { h.Locked(func() { h.searchable = h.lastID }) }

// AutoCompanies turns on the setting that links each new contact to a company, and creates that if need be.
func (h *HubSpot) AutoCompanies() { h.Locked(func() { h.autoCompanies = true }) }

// SignUp creates a contact as one of HubSpot's own forms would.
func (h *HubSpot) SignUp(email string) {
	h.Locked(func() { h.place(h.put(h.kinds["contacts"], "", map[string]string{"email": email}), hubspotInput{}) })
}

// EditCompany sets a company's properties as a person would. With an empty id it creates one. It returns the id.
func (h *HubSpot) EditCompany(id string, properties map[string]string) string {
	h.Locked(func() { id = h.put(h.kinds["companies"], id, properties) })
	return id
}

// Company returns a company's properties.
func (h *HubSpot) Company(id string) (properties map[string]string) {
	h.Locked(func() { properties = maps.Clone(h.kinds["companies"].records[id]) })
	return properties
}

// SetLinks replaces a contact's companies, as a person would.
func (h *HubSpot) SetLinks(email string, companies ...string) {
	h.Locked(func() { h.links[h.kinds["contacts"].unique["email "+email]] = companies })
}

// Links returns the ids of a contact's companies, joined by spaces.
func (h *HubSpot) Links(email string) (ids string) {
	h.Locked(func() { ids = strings.Join(h.links[h.kinds["contacts"].unique["email "+email]], " ") })
	return ids
}
