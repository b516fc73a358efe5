package apollo

import (
	"cmp"

	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/lead"
)

// organization lists the fields that we keep. A reply can also embed the team's own CRM notes, which stop here.
type organization struct {
	ID            string        `json:"id"`
	Name          string        `json:"name"`
	PrimaryDomain string        `json:"primary_domain"`
	Website       string        `json:"website_url"`
	LinkedIn      string        `json:"linkedin_url"`
	Industry      string        `json:"industry"`
	Keywords      []string      `json:"keywords"`
	Employees     remote.Amount `json:"estimated_num_employees"`
	Founded       remote.Amount `json:"founded_year"`
	City          string        `json:"city"`
	State         string        `json:"state"`
	Country       string        `json:"country"`
	Phone         string        `json:"phone"`
	Short         string        `json:"short_description"`
	SEO           string        `json:"seo_description"`
	Revenue       remote.Amount `json:"annual_revenue"`
	OtherRevenue  remote.Amount `json:"organization_revenue"`
	Funding       remote.Amount `json:"total_funding"`
	FundingStage  string        `json:"latest_funding_stage"`
	Technologies  []string      `json:"technology_names"`
}

func (o *organization) exists() bool {
	return o != nil && cmp.Or(o.ID, o.Name, o.PrimaryDomain) != ""
}

func (o *organization) domain() string { return lead.Domain(cmp.Or(o.PrimaryDomain, o.Website)) }

func (o *organization) owns(domain string) bool {
	return o.domain() == domain || lead.Domain(o.Website) == domain
}

func (o *organization) company() *lead.Company {
	const maxKeywords = 30
	return &lead.Company{
		Name:         o.Name,
		Description:  cmp.Or(o.Short, o.SEO),
		Industry:     o.Industry,
		Employees:    int(o.Employees),
		Country:      o.Country,
		State:        o.State,
		City:         o.City,
		Founded:      int(o.Founded),
		LinkedIn:     o.LinkedIn,
		Phone:        o.Phone,
		Keywords:     o.Keywords[:min(len(o.Keywords), maxKeywords)],
		Revenue:      float64(cmp.Or(o.Revenue, o.OtherRevenue)),
		Funding:      float64(o.Funding),
		FundingStage: o.FundingStage,
		Technologies: o.Technologies,
	}
}
