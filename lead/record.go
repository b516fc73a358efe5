package lead

import (
	"strconv"
	"strings"
	"time"
)

// Record is a lead with everything that the pipeline found out.
type Record struct {
	Lead   Lead   `json:"lead"`
	Status Status `json:"status"`
	// Added is set when a look-up of the person filled blanks in Lead or Domain.
	Added *Added `json:"added,omitempty"`
	// Domain is the company key. It is empty for a personal address whose company is not known.
	Domain    string  `json:"domain,omitempty"`
	Company   Company `json:"company,omitzero"`
	Seniority string  `json:"seniority,omitempty"`
	Summary   string  `json:"summary,omitempty"`
	// SummarySource is the model's name, or the provider's when the summary is its description.
	SummarySource string `json:"summary_source,omitempty"`
	Score         Score  `json:"score,omitzero"`
	// Brief is research for the salesperson, written only for some leads.
	Brief string `json:"brief,omitempty"`
	// Notes say what a reader should know about the facts, such as why a provider had none.
	Notes []string `json:"notes,omitempty"`
}

// Added names the facts that came from a provider rather than from the lead.
type Added struct {
	Facts     []string  `json:"facts"`
	Source    string    `json:"source"`
	FetchedAt time.Time `json:"fetched_at"`
}

// Status says how far enrichment got.
type Status string

// The pipeline gives the first three. The others describe a lead that has not come out of it.
const (
	Enriched      Status = "enriched"
	NotFound      Status = "not_found"
	PersonalEmail Status = "personal_email"
	Waiting       Status = "waiting"
	Failed        Status = "failed"
)

// Company holds one provider's facts. A zero value means unknown.
type Company struct {
	Name         string   `json:"name,omitempty"`
	Description  string   `json:"description,omitempty"`
	Industry     string   `json:"industry,omitempty"`
	Employees    int      `json:"employees,omitempty"`
	Country      string   `json:"country,omitempty"`
	State        string   `json:"state,omitempty"`
	City         string   `json:"city,omitempty"`
	Founded      int      `json:"founded,omitempty"`
	LinkedIn     string   `json:"linkedin,omitempty"`
	Phone        string   `json:"phone,omitempty"`
	Keywords     []string `json:"keywords,omitempty"`
	Revenue      float64  `json:"revenue,omitempty"`
	Funding      float64  `json:"funding,omitempty"`
	FundingStage string   `json:"funding_stage,omitempty"`
	Technologies []string `json:"technologies,omitempty"`
	// Extract is text from the company's own pages, for the model only.
	Extract string `json:"extract,omitempty"`

	// Source and FetchedAt hold for every fact above.
	Source    string    `json:"source,omitempty"`
	FetchedAt time.Time `json:"fetched_at,omitzero"`
}

// Thin reports whether nothing says what the company does or how large it is.
func (c Company) Thin() bool {
	return c.Description == "" && c.Industry == "" && c.Extract == "" && c.Employees == 0 && len(c.Keywords) == 0
}

// Score is the outcome of a rubric.
type Score struct {
	// Value runs from 0 to 100. It is nil when too little is known.
	Value   *int     `json:"value"`
	Tier    Tier     `json:"tier"`
	Reasons []Reason `json:"reasons,omitempty"`
	// Notes say what was left out of the score, and why.
	Notes []string `json:"notes,omitempty"`
	// Rubric is the version of the rubric that was applied.
	Rubric string `json:"rubric,omitempty"`
}

// Explain returns the reasons as one line.
func (s Score) Explain() string {
	parts := make([]string, len(s.Reasons))
	for i, r := range s.Reasons {
		parts[i] = r.String()
	}
	return strings.Join(parts, "; ")
}

// Tier is a band of scores.
type Tier string

// Unrated is not a low tier: it says that too little is known to score.
const (
	Hot     Tier = "hot"
	Warm    Tier = "warm"
	Cold    Tier = "cold"
	Unrated Tier = "unknown"
)

// Tiers lists the tiers, best first.
func Tiers() []Tier { return []Tier{Hot, Warm, Cold, Unrated} }

// Verdict answers a rule or a question.
type Verdict string

// A verdict is Unknown when the facts that would decide it are missing.
const (
	Yes     Verdict = "yes"
	No      Verdict = "no"
	Unknown Verdict = "unknown"
)

// Reason is the verdict on one criterion.
type Reason struct {
	Name    string  `json:"name"`
	Points  int     `json:"points"`
	Verdict Verdict `json:"verdict"`
	Why     string  `json:"why,omitempty"`
}

func (r Reason) String() string {
	s := r.Name + ": " + string(r.Verdict)
	if r.Verdict == Yes {
		s += " "
		if r.Points > 0 {
			s += "+"
		}
		s += strconv.Itoa(r.Points)
	}
	if r.Why != "" {
		s += " (" + r.Why + ")"
	}
	return s
}
