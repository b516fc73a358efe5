package intake

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/leadline/leadline/lead"
)

// placeholder reports whether a cell is a way of writing nothing.
func placeholder(cell string) bool {
	if len(cell) > len("[not provided]") {
		return false
	}
	switch strings.ToLower(cell) {
	case "", "-", "--", "—", "–", "?", "n/a", "#n/a", "n.a.", "k.a.", "info requested", "[not provided]":
		return true
	}
	return cell == "NULL" || cell == "null" // Null is also a surname
}

func oneLine(text string) string {
	if text == "" {
		return ""
	}
	return norm.NFC.String(strings.Join(strings.Fields(text), " "))
}

var (
	tag        = regexp.MustCompile(`\s*[(\[][^)\]]*[)\]]`)
	honorifics = words("dr mr mrs ms prof herr frau sr sra mme")
	suffixes   = words("jr sr ii iii iv phd mba md cpa esq pmp")
)

// withoutTags drops marks such as "(External)".
func withoutTags(name string) string {
	if !strings.ContainsAny(name, "([") {
		return name
	}
	return strings.TrimSpace(tag.ReplaceAllString(name, ""))
}

// splitName reads "Ana Ruiz" and "Ruiz, Ana" alike.
func splitName(name string) (first, last string) {
	name = withoutTags(name)
	if strings.Contains(name, "@") {
		return "", ""
	}
	key := func(s string) string { return strings.Join(lead.Words(s), "") }
	if before, after, ok := strings.Cut(name, ","); ok && !suffixes[key(after)] {
		return strings.TrimSpace(after), strings.TrimSpace(before)
	}
	first, last, _ = strings.Cut(name, " ")
	for strings.Contains(last, " ") && honorifics[key(first)] {
		first, last, _ = strings.Cut(last, " ")
	}
	return first, last
}

// skipError marks a readable row whose person is not a lead.
type skipError struct{ reason string }

func (e *skipError) Error() string { return e.reason }

// statusColumn is a column whose value can rule a row out.
type statusColumn struct {
	index   int
	reasons map[string]string
}

func (s statusColumn) reason(cell string) string {
	if cell == "" {
		return ""
	}
	return s.reasons[strings.Join(lead.Words(cell), " ")]
}

// statusOf recognises roles, replies to an invitation, and opt-outs. No-shows and cancellations stay leads.
func statusOf(index int, header []string) (statusColumn, bool) {
	s := statusColumn{index: index, reasons: map[string]string{}}
	mentions := func(list string) bool {
		return slices.ContainsFunc(split(list), func(p string) bool { return strings.Contains(" "+strings.Join(header, " ")+" ", " "+p+" ") })
	}
	skip := func(reason, values string) {
		for _, value := range split(values) {
			s.reasons[value] = reason
		}
	}
	switch {
	case mentions("unsubscribed, unsubscribe, opted out, opt out, do not email, do not contact, abgemeldet, desabonne"):
		skip("unsubscribed", "yes, y, true, 1, x, si, ja, oui, sim, wahr, vrai, verdadero, unsubscribed")
	case mentions("status, rsvp, estado, statut, situacao"):
		skip("invited, but never signed up", "invited, no response, invitado, eingeladen, invite, convidado")
		skip("declined", "declined, denied, rechazado, abgelehnt, refuse, recusado")
		skip("unsubscribed", "unsubscribed, opted out")
	case len(header) <= 2 && mentions("role, rolle, rol, funcao") && !mentions("job"):
		skip("an organizer of the event", "organizer, organiser, co organizer, co organiser, host, co host, organisator, mitorganisator, "+
			"organizador, coorganizador, organisateur, coorganisateur, co organisateur")
	}
	return s, len(s.reasons) > 0
}
