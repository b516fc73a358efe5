package intake

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/leadline/leadline/internal/grid"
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
	honorifics = words("dr mr mrs ms miss mx prof herr frau sr sra mme")
	suffixes   = words("jr sr ii iii iv")
	degrees    = regexp.MustCompile(`(?i)(,\s*(ph\.?d|mba|m\.?d|cpa|cfa|esq|pmp|m\.?sc)\.?)+$`)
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
	name = degrees.ReplaceAllString(withoutTags(name), "")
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
	// attendance marks a column that shows who came, whatever they had replied.
	attendance bool
}

func (s statusColumn) reason(cell string) string {
	if cell == "" || s.attendance {
		return ""
	}
	return s.reasons[strings.Join(lead.Words(cell), " ")]
}

// The reasons that turning up overrules.
const uninvolved, declined = "invited, but never signed up", "declined"

// ruledOut returns why a row is not a lead, if it is not.
func ruledOut(statuses []statusColumn, row grid.Row) string {
	came := slices.ContainsFunc(statuses, func(s statusColumn) bool {
		cell := strings.ToLower(row.Cell(s.index))
		return s.attendance && (slices.Contains([]string{"yes", "y", "true", "1", "x", "checked in"}, cell) || strings.Contains(cell, ":"))
	})
	for _, status := range statuses {
		if reason := status.reason(row.Cell(status.index)); reason != "" && (!came || reason != uninvolved && reason != declined) {
			return reason
		}
	}
	return ""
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
	case mentions("checked in, check in, attended"):
		s.attendance = true
		return s, true
	case mentions("unsubscribed, unsubscribe, opted out, opt out, do not email, do not contact, abgemeldet, desabonne"):
		skip("unsubscribed", "yes, y, true, 1, x, si, ja, oui, sim, wahr, vrai, verdadero, unsubscribed")
	case mentions("status, rsvp, estado, statut, situacao"):
		skip(uninvolved, "invited, no response, invitado, eingeladen, invite, convidado")
		skip(declined, "declined, denied, rechazado, abgelehnt, refuse, recusado")
		skip("unsubscribed", "unsubscribed, opted out")
	case len(header) <= 2 && mentions("role, rolle, rol, funcao") && !mentions("job"):
		skip("an organizer of the event", "organizer, organiser, co organizer, co organiser, host, co host, organisator, mitorganisator, "+
			"organizador, coorganizador, organisateur, coorganisateur, co organisateur")
	}
	return s, len(s.reasons) > 0
}

var meetingRoles = words("attendee participant presenter organizer organiser host guest panelist speaker")

// notJobTitles reports whether a column headed Title or Role mostly holds Mr and Ms, or who presented.
func notJobTitles(sample []grid.Row, column int) bool {
	balance := 0
	for _, row := range sample {
		if cell := strings.Join(lead.Words(row.Cell(column)), ""); honorifics[cell] || meetingRoles[cell] {
			balance++
		} else if cell != "" {
			balance--
		}
	}
	return balance > 0
}
