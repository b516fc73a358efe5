package pdl

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/lead"
)

// metadata comes back with each item of a bulk reply, whose order is not promised.
type metadata struct {
	Domain string `json:"domain"`
}

// item is the reply about one company.
type item struct {
	Status   int      `json:"status"`
	Metadata metadata `json:"metadata"`

	Name         string        `json:"name"`
	DisplayName  string        `json:"display_name"`
	Website      string        `json:"website"`
	OtherDomains []string      `json:"alternative_domains"`
	LinkedIn     string        `json:"linkedin_url"`
	Industry     string        `json:"industry"`
	Summary      string        `json:"summary"`
	Headline     string        `json:"headline"`
	Tags         []string      `json:"tags"`
	Profiles     remote.Amount `json:"employee_count"`
	Size         string        `json:"size"`
	Founded      remote.Amount `json:"founded"`
	Funding      remote.Amount `json:"total_funding_raised"`
	FundingStage string        `json:"latest_funding_stage"`
	Location     struct {
		City    string `json:"locality"`
		Region  string `json:"region"`
		Country string `json:"country"`
	} `json:"location"`
}

func (it item) owns(domain string) bool {
	return lead.Domain(it.Website) == domain || slices.Contains(it.OtherDomains, domain)
}

func (it item) finding(domain string) enrich.Finding {
	switch {
	case it.Status == http.StatusBadRequest:
		return enrich.Finding{Note: "refused the domain as invalid"}
	case it.Status != http.StatusOK || it.Name+it.DisplayName+it.Website == "":
		return enrich.Finding{}
	case it.Website != "" && !it.owns(domain):
		return enrich.OtherCompany(it.Website)
	}
	return enrich.Finding{Company: it.company()}
}

func (it item) company() *lead.Company {
	// Text comes in lower case, and a rule about "Spain" must hold whichever provider answered.
	title := cases.Title(language.English).String
	// The count is of the profiles that the vendor knows, so it can fall short of the company's own size band.
	atLeast, _, _ := lead.Headcount(it.Size)
	if it.LinkedIn != "" && !strings.Contains(it.LinkedIn, "://") {
		it.LinkedIn = "https://" + it.LinkedIn
	}
	return &lead.Company{
		Name:         cmp.Or(it.DisplayName, title(it.Name)),
		Description:  cmp.Or(it.Summary, it.Headline),
		Industry:     it.Industry,
		Employees:    max(int(it.Profiles), atLeast),
		Country:      title(it.Location.Country),
		State:        title(it.Location.Region),
		City:         title(it.Location.City),
		Founded:      int(it.Founded),
		LinkedIn:     it.LinkedIn,
		Keywords:     it.Tags,
		Funding:      float64(it.Funding),
		FundingStage: it.FundingStage,
	}
}
