package lead

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Fact is one named value of a record. Rules, field mappings and output files
// all read records through this list, so a new fact is one more line in it.
type Fact struct {
	// Name is how an expression refers to the fact.
	Name string
	// Column is its header in an output file, or empty if it has none.
	Column string
	// Zero shows the value's type.
	Zero any
	// Get returns nil when the value is unknown.
	Get func(*Record) any
}

// Facts lists every fact, in the order of the output columns.
func Facts() []Fact {
	return []Fact{
		scalar("lead.email", "email", func(r *Record) string { return r.Lead.Email }),
		scalar("lead.first_name", "first_name", func(r *Record) string { return r.Lead.FirstName }),
		scalar("lead.last_name", "last_name", func(r *Record) string { return r.Lead.LastName }),
		scalar("lead.company", "company", func(r *Record) string { return r.Lead.Company }),
		scalar("lead.title", "title", func(r *Record) string { return r.Lead.Title }),
		scalar("status", "status", func(r *Record) string { return string(r.Status) }),
		scalar("company.domain", "domain", func(r *Record) string { return r.Domain }),
		scalar("company.name", "company_name", func(r *Record) string { return r.Company.Name }),
		scalar("company.industry", "industry", func(r *Record) string { return r.Company.Industry }),
		scalar("company.employees", "employees", func(r *Record) int { return r.Company.Employees }),
		scalar("company.country", "country", func(r *Record) string { return r.Company.Country }),
		scalar("summary", "summary", func(r *Record) string { return r.Summary }),
		{Name: "score", Column: "score", Zero: 0, Get: scoreValue},
		scalar("tier", "tier", func(r *Record) string { return string(r.Score.Tier) }),
		scalar("reasons", "reasons", func(r *Record) string { return r.Score.Explain() }),
		scalar("lead.seniority", "seniority", func(r *Record) string { return r.Seniority }),
		scalar("company.city", "company_city", func(r *Record) string { return r.Company.City }),
		scalar("company.founded", "founded", func(r *Record) int { return r.Company.Founded }),
		scalar("company.revenue", "revenue", func(r *Record) float64 { return r.Company.Revenue }),
		scalar("company.linkedin", "company_linkedin", func(r *Record) string { return r.Company.LinkedIn }),
		scalar("company.source", "provider", func(r *Record) string { return r.Company.Source }),
		scalar("notes", "notes", func(r *Record) string { return strings.Join(slices.Concat(r.Notes, r.Score.Notes), "; ") }),
		scalar("brief", "brief", func(r *Record) string { return r.Brief }),
		scalar("lead.name", "", func(r *Record) string { return r.Lead.Name() }),
		scalar("lead.website", "", func(r *Record) string { return r.Lead.Website }),
		scalar("lead.phone", "", func(r *Record) string { return r.Lead.Phone }),
		scalar("lead.message", "", func(r *Record) string { return r.Lead.Message }),
		scalar("lead.company_size", "", func(r *Record) string { return r.Lead.CompanySize }),
		scalar("lead.source", "", func(r *Record) string { return r.Lead.Source }),
		scalar("company.description", "", func(r *Record) string { return r.Company.Description }),
		scalar("company.state", "", func(r *Record) string { return r.Company.State }),
		scalar("company.phone", "", func(r *Record) string { return r.Company.Phone }),
		scalar("company.funding", "", func(r *Record) float64 { return r.Company.Funding }),
		scalar("company.funding_stage", "", func(r *Record) string { return r.Company.FundingStage }),
		list("company.keywords", func(r *Record) []string { return r.Company.Keywords }),
		list("company.technologies", func(r *Record) []string { return r.Company.Technologies }),
	}
}

// ExtraFact reads one of a lead's other columns or answers.
func ExtraFact(header string) Fact {
	return scalar("lead.extra["+strconv.Quote(header)+"]", header, func(r *Record) string { return r.Lead.Extra[header] })
}

// Text spells a fact's value for a cell or a CRM field. An unknown value is empty.
func Text(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	case int:
		return strconv.Itoa(v)
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case []string:
		return strings.Join(v, ", ")
	default:
		return fmt.Sprint(v)
	}
}

func scalar[T comparable](name, column string, get func(*Record) T) Fact {
	var zero T
	return Fact{Name: name, Column: column, Zero: zero, Get: func(r *Record) any {
		if v := get(r); v != zero {
			return v
		}
		return nil
	}}
}

func list(name string, get func(*Record) []string) Fact {
	return Fact{Name: name, Zero: []string{}, Get: func(r *Record) any {
		if v := get(r); len(v) > 0 {
			return v
		}
		return nil
	}}
}

// scoreValue differs from the other numbers in that zero is a real score.
func scoreValue(r *Record) any {
	if r.Score.Value == nil {
		return nil
	}
	return *r.Score.Value
}

// SourceOf says where the fact with this name came from.
func (r *Record) SourceOf(fact string) string {
	dated := func(source string, at time.Time) string { return source + ", " + at.Format(time.DateOnly) }
	switch {
	case r.Added != nil && slices.Contains(r.Added.Facts, fact):
		return dated(r.Added.Source, r.Added.FetchedAt)
	case fact == "lead.seniority":
		return "the title"
	case fact == "company.domain":
		return "the address or website"
	case strings.HasPrefix(fact, "lead."):
		return "as given"
	case strings.HasPrefix(fact, "company."):
		return dated(r.Company.Source, r.Company.FetchedAt)
	case fact == "brief":
		return "research"
	case fact == "summary":
		return r.SummarySource
	case fact == "score" || fact == "tier" || fact == "reasons":
		return "rubric " + r.Score.Rubric
	}
	return "Leadline"
}
