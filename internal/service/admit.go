package service

import (
	"context"
	"slices"
	"strings"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/lead"
)

// Excluded is the reason on a lead that the exclude rule stopped.
const Excluded = "stopped by the exclude rule"

// Admit rejects, in place, the arrivals that must go no further: those that the exclude
// rule names, and people who asked to be forgotten. It also erases the addresses of
// such people from everyone else's words. It stores nothing.
func (s Service) Admit(ctx context.Context, arrivals []ledger.Arrival) error {
	suppressed, err := s.suppressed(ctx, arrivals)
	for i := range arrivals {
		s.admit(&arrivals[i], suppressed)
	}
	return err
}

// suppressed returns the forgotten people among all whom the arrivals name.
func (s Service) suppressed(ctx context.Context, arrivals []ledger.Arrival) (map[string]bool, error) {
	return s.Ledger.Suppressed(ctx, func() (named []string) {
		for i := range arrivals {
			named = append(named, arrivals[i].Lead.Email)
			redact(&arrivals[i], func(email string) bool { named = append(named, email); return false })
		}
		return named
	})
}

func (s Service) admit(a *ledger.Arrival, suppressed map[string]bool) {
	if suppressed[a.Lead.Email] {
		*a = ledger.Arrival{Line: a.Line, Once: a.Once, Reason: ledger.Forgotten}
		return
	}
	if len(suppressed) > 0 {
		redact(a, func(email string) bool { return suppressed[email] })
	}
	if l := a.Lead; a.Reason == "" && s.Exclude != nil && s.Exclude.Holds(&lead.Record{Lead: l, Domain: a.Domain, Seniority: enrich.Seniority(l.Title)}) {
		cells := slices.DeleteFunc([]string{l.Email, l.Name(), l.Company, l.Title}, func(cell string) bool { return cell == "" })
		a.Reason, a.Text = Excluded, strings.Join(cells, ", ")
	}
}

// redact erases the chosen addresses from an arrival's words. A rejected row that names one loses all its text.
func redact(a *ledger.Arrival, erase func(email string) bool) {
	if lead.Redact(a.Text, erase) != a.Text {
		a.Text = ""
	}
	l := &a.Lead
	for _, text := range []*string{&a.Reason, &l.FirstName, &l.LastName, &l.Company, &l.Title, &l.Website, &l.Phone, &l.Message, &l.CompanySize} {
		*text = lead.Redact(*text, erase)
	}
	for header, text := range l.Extra {
		l.Extra[header] = lead.Redact(text, erase)
	}
}
