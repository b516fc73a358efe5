package table

import (
	"cmp"
	"errors"
	"strings"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/lead"
)

// entry is one row. Each tag lists the headers that it takes, in lower case and without spaces.
// A vaguer header, which a file may have beside the exact one, has a field of its own.
type entry struct {
	Domain       string `csv:"domain,companydomain,companydomainname"`
	Website      string `csv:"website,url,websiteurl,companywebsite"`
	Company      string `csv:"company,companyname,account,accountname"`
	Name         string `csv:"name"`
	Description  string `csv:"description"`
	Summary      string `csv:"summary,about"`
	Industry     string `csv:"industry"`
	Sector       string `csv:"sector"`
	Employees    string `csv:"employees,headcount,numberofemployees,employeecount"`
	Size         string `csv:"size,companysize"`
	Country      string `csv:"country,countryregion"`
	State        string `csv:"state,stateregion"`
	Region       string `csv:"region"`
	City         string `csv:"city"`
	Founded      string `csv:"founded,foundedyear,yearfounded"`
	Revenue      string `csv:"revenue,annualrevenue"`
	LinkedIn     string `csv:"linkedin,linkedinurl"`
	Keywords     string `csv:"keywords"`
	Tags         string `csv:"tags"`
	Technologies string `csv:"technologies"`
}

func (e entry) domain() string {
	site := lead.Domain(e.Website)
	if enrich.SharedSite(site) {
		site = "" // or the social network's own staff would get this row
	}
	return cmp.Or(lead.Domain(e.Domain), site)
}

func (e entry) company() (lead.Company, error) {
	employees, errEmployees := number("employees", cmp.Or(e.Employees, e.Size))
	founded, errFounded := number("founded", e.Founded)
	revenue, errRevenue := number("revenue", e.Revenue)
	return lead.Company{
		Name: cmp.Or(e.Company, e.Name), Description: cmp.Or(e.Description, e.Summary), Industry: cmp.Or(e.Industry, e.Sector),
		Country: e.Country, State: cmp.Or(e.State, e.Region), City: e.City,
		Employees: employees, Founded: founded, Revenue: float64(revenue),
		LinkedIn: e.LinkedIn, Keywords: list(cmp.Or(e.Keywords, e.Tags)), Technologies: list(e.Technologies),
	}, errors.Join(errEmployees, errFounded, errRevenue)
}

func list(cell string) (items []string) {
	for item := range strings.FieldsFuncSeq(cell, func(r rune) bool { return r == ',' || r == ';' }) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
