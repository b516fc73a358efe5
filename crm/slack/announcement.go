package slack

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/lead"
)

// announcement is the message about one lead.
func announcement(d *crm.Delivery, mapping crm.Mapping) *message {
	r := &d.Record
	event, standing := "Demo request", rating(r.Score)
	switch {
	case d.Early:
		standing = "not yet enriched"
	case d.PreviousTier != "":
		event = fmt.Sprintf("Up from %s to %s", d.PreviousTier, r.Score.Tier)
	case d.Cause != crm.Request:
		event = "Lead"
	}
	m := newMessage(event+": "+cmp.Or(r.Lead.Name(), r.Lead.Email), event+": "+join(", ", r.Lead.Name(), r.Lead.Email, company(r), standing))
	m.table(append([]field{
		{"Email", r.Lead.Email},
		{"Score", standing},
		{"Company", company(r)},
		{"Title", r.Lead.Title},
		{"Industry", r.Company.Industry},
		{"Employees", employees(r)},
		{"Country", r.Company.Country},
		{"Phone", r.Lead.Phone},
		{"Source", r.Lead.Source},
	}, mapped(mapping, r)...))
	m.paragraph("", r.Summary)
	if d.Cause.Submitted() {
		m.paragraph("They wrote", r.Lead.Message)
	}
	m.paragraph("Why this score", reasons(r.Score))
	m.paragraph("Brief", r.Brief)

	var footer []text
	for _, l := range d.Links {
		if l.URL != "" {
			footer = append(footer, link(l.URL, "Open in "+l.Label))
		}
	}
	if notes := join("; ", slices.Concat(r.Notes, r.Score.Notes)...); notes != "" {
		footer = append(footer, plain(notes, maxField))
	}
	m.footer(footer...)
	return m
}

func company(r *lead.Record) string { return cmp.Or(r.Company.Name, r.Lead.Company, r.Domain) }

func employees(r *lead.Record) string {
	if r.Company.Employees == 0 {
		return r.Lead.CompanySize
	}
	return lead.Text(r.Company.Employees)
}

func rating(s lead.Score) string {
	if s.Value == nil {
		return "too little known to score"
	}
	return fmt.Sprintf("%d (%s)", *s.Value, s.Tier)
}

func reasons(s lead.Score) string {
	lines := make([]string, len(s.Reasons))
	for i, reason := range s.Reasons {
		lines[i] = "• " + oneLine(reason.String())
	}
	return join("\n", lines...)
}

// mapped returns the user's own fields that have a value.
func mapped(mapping crm.Mapping, r *lead.Record) (fields []field) {
	for _, f := range mapping {
		if value := lead.Text(f.Expr.Value(r)); value != "" {
			fields = append(fields, field{f.Name, value})
		}
	}
	return fields
}
