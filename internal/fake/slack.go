package fake

import (
	"net/http"
	"slices"
	"strings"
	"unicode/utf16"
)

// Slack is one channel's incoming webhook. It counts lengths in UTF-16, and
// refuses any message whose notification has an address that starts with "refused".
type Slack struct {
	*Vendor
	// Webhook is the value for SLACK_WEBHOOK_URL.
	Webhook string

	messages []SlackMessage
}

// SlackMessage is a message as it was posted.
type SlackMessage struct {
	Text   string
	Blocks []struct {
		Type             string
		Text             *SlackText
		Fields, Elements []SlackText
	}
}

// SlackText is a text object in a block.
type SlackText struct {
	Type, Text string
	Verbatim   bool
}

// NewSlack starts an empty channel.
func NewSlack() *Slack {
	s := &Slack{Vendor: NewVendor()}
	s.Webhook = s.URL + "/services/T1/B1/" + Key
	Handle(s.Vendor, "POST /services/T1/B1/{key}", func(r *http.Request, m SlackMessage) Reply {
		switch {
		case r.PathValue("key") != Key:
			return Reply{Status: http.StatusBadRequest, Body: "invalid_token"}
		case m.Text == "" && len(m.Blocks) == 0:
			return Reply{Status: http.StatusBadRequest, Body: "no_text"}
		case strings.Contains(m.Text, "refused@"):
			return Reply{Status: http.StatusBadRequest, Body: "invalid_payload"}
		case !m.valid():
			return Reply{Status: http.StatusBadRequest, Body: "invalid_blocks"}
		}
		s.messages = append(s.messages, m)
		return Reply{Body: "ok"}
	})
	return s
}

// Messages returns what was posted, oldest first.
func (s *Slack) Messages() (messages []SlackMessage) {
	s.Locked(func() { messages = slices.Clone(s.messages) })
	return messages
}

// Texts returns the text objects of all blocks, in order.
func (m SlackMessage) Texts() (texts []SlackText) {
	for _, b := range m.Blocks {
		if b.Text != nil {
			texts = append(texts, *b.Text)
		}
		texts = slices.Concat(texts, b.Fields, b.Elements)
	}
	return texts
}

// String returns the notification and every text, one to a line.
func (m SlackMessage) String() string {
	lines := []string{m.Text}
	for _, t := range m.Texts() {
		lines = append(lines, t.Text)
	}
	return strings.Join(lines, "\n")
}

func (m SlackMessage) valid() bool {
	within := func(limit int, texts ...SlackText) bool {
		return len(texts) <= 10 && !slices.ContainsFunc(texts, func(t SlackText) bool {
			return t.Text == "" || len(utf16.Encode([]rune(t.Text))) > limit
		})
	}
	for _, b := range m.Blocks {
		switch {
		case b.Type == "header" && b.Text != nil && b.Text.Type == "plain_text" && within(150, *b.Text):
		case b.Type == "section" && b.Text != nil && within(3000, *b.Text):
		case b.Type == "section" && len(b.Fields) > 0 && within(2000, b.Fields...):
		case b.Type == "context" && len(b.Elements) > 0 && within(3000, b.Elements...):
		default:
			return false
		}
	}
	return len(m.Blocks) <= 50
}
