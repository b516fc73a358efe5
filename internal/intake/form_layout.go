package intake

import (
	"slices"
	"strings"
	"sync"
)

// maxLayouts bounds what a stranger who varies the questions can make us remember.
const maxLayouts = 64

// layouts remembers how each set of questions is read, since recognising them costs more than storing the lead.
type layouts struct {
	mu    sync.Mutex
	known map[string]*Layout
}

func (ls *layouts) of(all answers, fields Overrides) (*Layout, error) {
	var key strings.Builder
	questions, aliases := make([]string, len(all)), make([]string, len(all))
	for i, a := range all {
		if questions[i], aliases[i] = a.question, a.alias; isEmail(a.text) {
			aliases[i] = string(Email)
		}
		key.WriteString(questions[i] + "\x00" + aliases[i] + "\x00")
	}
	ls.mu.Lock()
	layout := ls.known[key.String()]
	ls.mu.Unlock()
	if layout != nil {
		return layout, nil
	}
	layout, err := formLayout(questions, aliases, fields)
	if err != nil {
		return nil, err
	}
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if ls.known == nil || len(ls.known) == maxLayouts {
		ls.known = map[string]*Layout{}
	}
	ls.known[key.String()] = layout
	return layout, nil
}

// formLayout reads questions as a file's headers are read. Aliases then supply the fields that are still missing.
func formLayout(questions, aliases []string, fields Overrides) (*Layout, error) {
	worded, err := NewLayout(questions, nil)
	if err != nil {
		return nil, err
	}
	overrides := Overrides{}
	for i, alias := range aliases {
		field, rank := recognise(alias)
		free := worded.Columns[i].Field == "" || field == Email && worded.Columns[i].rank < named
		if rank >= named && free && worded.byField[field] == nil && overrides[field] == "" && !mentionsOthers(questions[i]) {
			overrides[field] = columnName(i)
		}
	}
	for field, question := range fields {
		// A question that was skipped is absent, and then leaves its field blank.
		overrides[field] = ""
		if i := slices.IndexFunc(questions, func(q string) bool { return strings.EqualFold(oneLine(q), oneLine(question)) }); i >= 0 {
			overrides[field] = columnName(i)
		}
	}
	layout, err := NewLayout(questions, overrides)
	if err != nil {
		return nil, err
	}
	// Declining a newsletter on a demo form does not withdraw the request.
	layout.statuses = nil
	return layout, nil
}

// others marks a question about someone else.
var others = words("colleague colleagues friend friends guest guests manager boss assistant referrer referred referral emergency " +
	"cc bcc to recipient billing invoice host organizer organiser owner rep")

func mentionsOthers(question string) bool {
	all := headerWords(question)
	// "to" names a recipient only when it stands alone.
	return slices.ContainsFunc(all, func(w string) bool { return others[w] && (w != "to" || len(all) == 1) })
}
