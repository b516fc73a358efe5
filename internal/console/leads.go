package console

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/lead"
)

// sourcesOffered bounds the source menu.
const sourcesOffered = 2000

// readFilter reads the form above the list. What a menu does not offer selects nothing.
func readFilter(r *http.Request) ledger.Filter {
	return ledger.Filter{
		Prefix: searchPrefix(r.FormValue("q")), Tier: lead.Tier(r.FormValue("tier")), Source: r.FormValue("source"),
		Status: lead.Status(r.FormValue("status")), Newest: r.FormValue("sort") == "newest",
	}
}

// searchPrefix makes the most of what people type or paste: an address, a website, or a name, whose first word counts.
func searchPrefix(text string) string {
	if email, err := lead.ParseEmail(text); err == nil {
		return email
	}
	word, _, _ := strings.Cut(strings.TrimLeft(strings.ToLower(strings.TrimSpace(text)), "@"), " ")
	if domain := lead.Domain(word); domain != "" && (strings.Contains(word, "/") || strings.HasPrefix(word, "www.")) {
		return domain
	}
	return word
}

type leadsView struct {
	ledger.Filter
	ledger.Page
	Search   string
	From     int64
	Tiers    []lead.Tier
	Statuses []lead.Status
	Sources  []string
}

func (v leadsView) Filtered() bool { return v.Filter != ledger.Filter{Newest: v.Newest} }

// Partial reports whether the page ends early because it had looked at enough leads.
func (v leadsView) Partial() bool { return v.Next != 0 && len(v.Records) < pageSize }

func (leadsView) SearchLimit() int { return ledger.SearchLimit }

// Link is the address of the same selection under another path, or from another cursor.
func (v leadsView) Link(path string, from int64) string {
	q := url.Values{}
	for name, value := range map[string]string{"q": v.Search, "tier": string(v.Tier), "source": v.Source, "status": string(v.Status)} {
		if value != "" {
			q.Set(name, value)
		}
	}
	if v.Newest {
		q.Set("sort", "newest")
	}
	if from != 0 {
		q.Set("from", strconv.FormatInt(from, 10))
	}
	return (&url.URL{Path: path, RawQuery: q.Encode()}).String()
}

func (c *Console) leads(w http.ResponseWriter, r *http.Request) error {
	v := leadsView{
		Filter: readFilter(r), Search: r.FormValue("q"), From: cursor(r),
		Tiers: lead.Tiers(), Statuses: append(ledger.RecordStatuses(), lead.Waiting, lead.Failed),
	}
	var errs [2]error
	v.Page, errs[0] = c.service.Ledger.Browse(r.Context(), v.Filter, v.From, pageSize)
	v.Sources, errs[1] = c.service.Ledger.Sources(r.Context(), sourcesOffered)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	if len(v.Records) == 0 && v.Filter == (ledger.Filter{Prefix: v.Prefix, Newest: v.Newest}) {
		// Someone who is not through the pipeline is in no list of records, but has a page.
		if story, err := c.service.Show(r.Context(), v.Prefix); err == nil {
			v.Records = []lead.Record{story.Record}
		}
	}
	if v.Source != "" && !slices.Contains(v.Sources, v.Source) {
		v.Sources = append(v.Sources, v.Source)
	}
	return render(w, r, "leads", v)
}
