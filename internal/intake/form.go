package intake

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/leadline/leadline/lead"
)

// Limits of one submission.
const (
	MaxPostBytes = 1 << 20
	maxAnswers   = 300
	// maxKeptText is how much is kept of a submission that gave no lead.
	maxKeptText = 64 << 10
)

// Kind says who posts to a form's address, and so how it signs and what it sends.
type Kind string

// The kinds that callers single out.
const (
	JSON Kind = "json"
	// HTML is a form on a web page. It alone is public.
	HTML Kind = "html"
)

// sender is what differs between kinds.
type sender struct {
	// signed checks a signature. It is nil for a sender that has none.
	signed func(p Post, secret string) error
	// shared lets the secret itself be sent, as a bearer token or in the URL.
	shared bool
	read   func(Post) (filled, error)
}

var senders = map[Kind]sender{
	JSON:       {shared: true, read: fromJSON(readPlain)},
	HTML:       {read: readHTML},
	"typeform": {signed: signedByTypeform, read: fromJSON(readTypeform)},
	"tally":    {signed: signedByTally, read: fromJSON(readTally)},
	"webflow":  {signed: signedByWebflow, shared: true, read: fromJSON(readWebflow)},
	"calendly": {signed: signedByCalendly, read: fromJSON(readCalendly)},
	"calcom":   {signed: signedByCalCom, read: fromJSON(readCalCom)},
	"jotform":  {shared: true, read: readJotform},
	"hubspot":  {signed: signedByHubSpot, shared: true, read: fromJSON(readHubSpot)},
	"standard": {signed: signedAsStandard, read: fromJSON(readStandard)},
}

// Kinds lists every kind.
func Kinds() []Kind { return slices.Sorted(maps.Keys(senders)) }

// Post is a request to a form's address.
type Post struct {
	// URL is the address as the sender has it.
	URL    *url.URL
	Header http.Header
	Body   []byte
	At     time.Time
}

// Entry is what a post held.
type Entry struct {
	Lead lead.Lead
	// ID is the same for each delivery of one submission.
	ID string
	// Ignored is set for an event that is no submission, such as a cancellation.
	Ignored bool
	// Reason says why there is no lead, and Text is then what was received.
	Reason, Text string
}

// filled is a submission before its questions are recognised.
type filled struct {
	// id is empty if the sender gives none.
	id string
	answers
}

var (
	errIgnored = errors.New("the event is not a new submission")
	// ErrHoneypot is the reason given for a submission that a robot seems to have filled in.
	ErrHoneypot = errors.New("the hidden field that catches robots was filled in")
)

// Form reads one form's posts. It is safe for concurrent use.
type Form struct {
	Kind   Kind
	Secret string
	// Fields names the question that holds a field, where its wording does not say.
	Fields Overrides
	// Honeypot, if set, names a field that people cannot see.
	Honeypot string

	layouts layouts
}

// Read never fails: a post that gives no lead has a Reason, so that it can be kept.
func (f *Form) Read(p Post) Entry {
	got, err := senders[f.Kind].read(p)
	if errors.Is(err, errIgnored) {
		return Entry{Ignored: true}
	}
	if len(got.answers) > maxAnswers {
		err = fmt.Errorf("the submission has more than %d answers", maxAnswers)
	}
	var e Entry
	text := string(p.Body)
	if err == nil {
		// The answers read better than the body, and leave out passwords and tokens.
		text = cmp.Or(got.String(), text)
		e.Lead, err = f.lead(got.answers)
	}
	if err != nil {
		e = Entry{Reason: err.Error(), Text: lead.Clip(clean(text), maxKeptText)}
	}
	if got.id == "" {
		// Double clicks and retries repeat the answers. Tomorrow the same ones are a new request.
		got.id = fmt.Sprintf("%s %x", p.At.UTC().Format(time.DateOnly), sha256.Sum256([]byte(text)))
	}
	// With the address, a sender that reuses an id cannot make one person hide another.
	e.ID = got.id + " " + e.Lead.Email
	return e
}

func (f *Form) lead(all answers) (lead.Lead, error) {
	if f.Honeypot != "" && slices.ContainsFunc(all, func(a answer) bool { return a.question == f.Honeypot && a.text != "" }) {
		return lead.Lead{}, ErrHoneypot
	}
	layout, err := f.layouts.of(all, f.Fields)
	if err != nil {
		return lead.Lead{}, err
	}
	cells := make([]string, len(all))
	for i, a := range all {
		cells[i] = a.text
	}
	l, err := layout.Lead(cells)
	for _, columns := range layout.byField {
		delete(l.Extra, layout.Columns[columns[0]].Header)
	}
	return l, err
}

// clean makes text storable: PostgreSQL takes neither NUL nor broken UTF-8.
func clean(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(text, "\ufffd"), "\x00", ""))
}
