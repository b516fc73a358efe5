package website

import (
	"bytes"
	"cmp"
	"encoding/json"
	"html"
	"regexp"
	"slices"
	"strconv"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/leadline/leadline/lead"
)

var (
	organizationType = regexp.MustCompile(`(Organization|Corporation|Business|Store|Agency|Contractor|NGO|Restaurant|(Professional|Legal|Financial)Service)$`)
	linkedInPage     = regexp.MustCompile(`^https://(\w+\.)?linkedin\.com/company/`)
	leadingYear      = regexp.MustCompile(`^[12]\d{3}\b`)
)

// organization is a node of a page's JSON-LD. It follows https://schema.org/Organization.
type organization struct {
	Type        many[value] `json:"@type"`
	URL         value       `json:"url"`
	Name        value       `json:"name"`
	Description value       `json:"description"`
	Founded     value       `json:"foundingDate"`
	Employees   value       `json:"numberOfEmployees"`
	Phone       value       `json:"telephone"`
	SameAs      many[value] `json:"sameAs"`
	Address     many[struct {
		City    value `json:"addressLocality"`
		Region  value `json:"addressRegion"`
		Country value `json:"addressCountry"`
	}] `json:"address"`
}

// findOrganization returns the site's owner, or the zero value. A page may also describe its web agency or its customers.
func findOrganization(scripts []string, domain string) organization {
	for _, script := range scripts {
		var graph struct {
			Nodes many[organization] `json:"@graph"`
		}
		if _ = json.Unmarshal([]byte(script), &graph); graph.Nodes == nil {
			_ = json.Unmarshal([]byte(script), &graph.Nodes) // a broken script just says nothing
		}
		for _, o := range graph.Nodes {
			site := lead.Domain(string(o.URL))
			if (site == "" || site == domain) && slices.ContainsFunc(o.Type, func(t value) bool { return organizationType.MatchString(string(t)) }) {
				return o
			}
		}
	}
	return organization{}
}

func (o organization) company() lead.Company {
	c := lead.Company{Name: o.Name.text(maxField), Description: o.Description.text(maxDescription), Phone: o.Phone.text(maxField)}
	c.Founded, _ = strconv.Atoi(leadingYear.FindString(string(o.Founded)))
	c.Employees, _, _ = lead.Headcount(o.Employees.text(maxField))
	if i := slices.IndexFunc(o.SameAs, func(link value) bool { return linkedInPage.MatchString(string(link)) }); i >= 0 {
		c.LinkedIn = o.SameAs[i].text(maxField)
	}
	if len(o.Address) > 0 {
		a := o.Address[0]
		c.City, c.State, c.Country = a.City.text(maxField), a.Region.text(maxField), a.Country.text(maxField)
	}
	// Pages give a country's code, and rules compare its name.
	if region, err := language.ParseRegion(c.Country); err == nil && region.IsCountry() {
		c.Country = cmp.Or(display.English.Regions().Name(region), c.Country)
	}
	return c
}

// many is a property that holds one thing or a list of them. What has another shape is left out.
type many[T any] []T

func (m *many[T]) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("[")) {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	_ = json.Unmarshal(data, (*[]T)(m))
	return nil
}

// value is a property given as text, as a number, or as an object that wraps one of those.
type value string

func (v *value) UnmarshalJSON(data []byte) error {
	var decoded any
	if err := json.Unmarshal(data, &decoded); err != nil {
		return err
	}
	candidates := []any{decoded}
	if object, ok := decoded.(map[string]any); ok {
		candidates = []any{object["value"], object["minValue"], object["name"]}
	}
	for _, candidate := range candidates {
		switch candidate.(type) {
		case string, float64:
			*v = cmp.Or(*v, value(lead.Text(candidate)))
		}
	}
	return nil
}

// text undoes the HTML escapes that site builders leave in JSON.
func (v value) text(limit int) string { return tidy(html.UnescapeString(string(v)), limit) }
