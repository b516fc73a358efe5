package slack

import (
	"fmt"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/lead"
)

const (
	maxBest = 10
	// maxDetail bounds each line under a lead, so that ten leads fit one message.
	maxDetail = 200
)

// digest is the one message about a list, or about the tiers that a refresh or rescore raised.
func digest(d crm.Digest, mapping crm.Mapping) *message {
	var tiers []string
	leads := 0
	for _, tier := range lead.Tiers() {
		label := string(tier)
		if tier == lead.Unrated {
			label = "not scored"
		}
		tiers, leads = append(tiers, count(d.Tiers[tier], label)), leads+d.Tiers[tier]
	}
	title := join(": ", "List enriched", d.Source)
	totals := join(", ", plural(d.Rows, "row"), count(d.Duplicates, "repeated"), count(d.Rejected, "rejected"), count(d.Failed, "failed"))
	if d.Cause != crm.List {
		title, totals = "Tiers rose after a "+string(d.Cause), plural(leads, "lead")
	}
	byTier := join(", ", tiers...)
	m := newMessage(title, join(". ", title, totals, byTier))
	m.paragraph("", join("\n", totals, byTier))
	heading := "Best leads"
	for i := range min(len(d.Best), maxBest) {
		m.paragraph(heading, entry(&d.Best[i], mapping))
		heading = ""
	}
	m.footer(plain(fmt.Sprintf("Batch %d", d.Batch), maxField))
	return m
}

func entry(r *lead.Record, mapping crm.Mapping) string {
	var own []string
	for _, f := range mapped(mapping, r) {
		own = append(own, f.label+": "+f.value)
	}
	lines := []string{join(" · ", rating(r.Score), r.Lead.Email, r.Lead.Name(), company(r), r.Lead.Title), r.Summary, join(" · ", own...), r.Brief}
	for i, line := range lines {
		lines[i] = lead.Clip(oneLine(line), maxDetail)
	}
	return join("\n", lines...)
}

// count is empty for none.
func count(n int, label string) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("%d %s", n, label)
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
