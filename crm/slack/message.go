package slack

import (
	"slices"
	"strings"

	"github.com/leadline/leadline/lead"
)

// Lengths stay within Slack's limits even if it counts an emoji as two characters.
const (
	maxHeader    = 75
	maxNotice    = 300
	maxField     = 300
	maxParagraph = 1500
	maxFields    = 10
)

// message keeps all text that came from outside in plain_text objects, where
// Slack sees no mention, link or formatting.
type message struct {
	// Text is what a notification shows.
	Text   string  `json:"text"`
	Blocks []block `json:"blocks,omitempty"`

	Parse       string `json:"parse"`
	Markdown    bool   `json:"mrkdwn"`
	UnfurlLinks bool   `json:"unfurl_links"`
	UnfurlMedia bool   `json:"unfurl_media"`
}

type block struct {
	Type     string `json:"type"`
	Text     text   `json:"text,omitzero"`
	Fields   []text `json:"fields,omitempty"`
	Elements []text `json:"elements,omitempty"`
}

type text struct {
	Type     string `json:"type"`
	Text     string `json:"text"`
	Verbatim bool   `json:"verbatim,omitempty"`
}

// field is a short labelled value.
type field struct{ label, value string }

var escape = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace

func newMessage(header, notice string) *message {
	return &message{
		Text:   escape(lead.Clip(oneLine(notice), maxNotice)),
		Parse:  "none",
		Blocks: []block{{Type: "header", Text: plain(oneLine(header), maxHeader)}},
	}
}

// paragraph adds text under a title, which must be our own. Empty text adds nothing.
func (m *message) paragraph(title, body string) {
	if body = strings.TrimSpace(body); body == "" {
		return
	}
	if title != "" {
		m.Blocks = append(m.Blocks, block{Type: "section", Text: markup("*" + title + "*")})
	}
	for part := range slices.Chunk([]rune(lead.Clip(body, 2*maxParagraph)), maxParagraph) {
		m.Blocks = append(m.Blocks, block{Type: "section", Text: plain(string(part), maxParagraph)})
	}
}

// table adds the fields that have a value, in two columns.
func (m *message) table(fields []field) {
	var cells []text
	for _, f := range fields {
		if value := oneLine(f.value); value != "" {
			cells = append(cells, plain(f.label+": "+value, maxField))
		}
	}
	for some := range slices.Chunk(cells, maxFields) {
		m.Blocks = append(m.Blocks, block{Type: "section", Fields: some})
	}
}

// footer adds a line of small print.
func (m *message) footer(elements ...text) {
	if len(elements) > 0 {
		m.Blocks = append(m.Blocks, block{Type: "context", Elements: elements})
	}
}

func plain(s string, limit int) text { return text{Type: "plain_text", Text: lead.Clip(s, limit)} }

func markup(s string) text { return text{Type: "mrkdwn", Text: s, Verbatim: true} }

func link(url, label string) text { return markup("<" + escape(url) + "|" + escape(label) + ">") }

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// join leaves out the empty parts.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), separator)
}
