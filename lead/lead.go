// Package lead holds the types that every other package shares: a person, the
// facts about their company, a score, and the record that joins them.
package lead

import (
	"cmp"
	"maps"
)

// Lead is what a person, or the list they were on, says about them.
type Lead struct {
	Email     string `json:"email"`
	FirstName string `json:"first_name,omitempty"`
	LastName  string `json:"last_name,omitempty"`
	Company   string `json:"company,omitempty"`
	Title     string `json:"title,omitempty"`
	Website   string `json:"website,omitempty"`
	Phone     string `json:"phone,omitempty"`
	Message   string `json:"message,omitempty"`
	// CompanySize is the headcount in their words, such as "51-200".
	CompanySize string `json:"company_size,omitempty"`
	// Source names the event or form.
	Source string `json:"source,omitempty"`
	// Extra holds the other columns or answers, by header.
	Extra map[string]string `json:"extra,omitempty"`
}

// Fill returns l with its blanks taken from other.
func (l Lead) Fill(other Lead) Lead {
	l.FirstName = cmp.Or(l.FirstName, other.FirstName)
	l.LastName = cmp.Or(l.LastName, other.LastName)
	l.Company = cmp.Or(l.Company, other.Company)
	l.Title = cmp.Or(l.Title, other.Title)
	l.Website = cmp.Or(l.Website, other.Website)
	l.Phone = cmp.Or(l.Phone, other.Phone)
	l.Message = cmp.Or(l.Message, other.Message)
	l.CompanySize = cmp.Or(l.CompanySize, other.CompanySize)
	l.Source = cmp.Or(l.Source, other.Source)
	if len(other.Extra) > 0 {
		extra := maps.Clone(other.Extra)
		maps.Copy(extra, l.Extra)
		l.Extra = extra
	}
	return l
}

// Name returns the full name, which may be empty.
func (l Lead) Name() string {
	if l.FirstName == "" || l.LastName == "" {
		return l.FirstName + l.LastName
	}
	return l.FirstName + " " + l.LastName
}
