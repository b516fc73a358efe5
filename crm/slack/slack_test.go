package slack_test

import (
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/crm/slack"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/lead"
)

type channel struct {
	*fake.Slack
	t      *testing.T
	client *slack.Client
}

func newChannel(t *testing.T, fields map[string]string) channel {
	t.Helper()
	s := fake.NewSlack()
	t.Cleanup(s.Close)
	config := slack.Config{WebhookURL: s.Webhook, Gate: remote.Gates{}.New("slack", 0)}
	config.Fields = fields
	client, err := slack.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return channel{s, t, client}
}

// last returns the newest message, after a call that must have worked.
func (c channel) last(err error) fake.SlackMessage {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
	messages := c.Messages()
	return messages[len(messages)-1]
}

func (c channel) announce(d crm.Delivery) fake.SlackMessage {
	c.t.Helper()
	return c.last(c.client.Deliver(c.t.Context(), []crm.Delivery{d})[0])
}

func (c channel) shows(m fake.SlackMessage, parts ...string) {
	c.t.Helper()
	for _, part := range parts {
		if !strings.Contains(m.String(), part) {
			c.t.Errorf("no %q in:\n%s", part, m)
		}
	}
}

func ana() lead.Record {
	return lead.Record{
		Lead:    lead.Lead{Email: "ana@alder.example", FirstName: "Ana", LastName: "Ruiz", Message: "We need routes for 40 vans."},
		Company: lead.Company{Name: "Alder & Co", City: "Vigo"},
		Summary: "Moves frozen fish.",
		Score:   lead.Score{Value: new(82), Tier: lead.Hot, Reasons: []lead.Reason{{Name: "size", Points: 30, Verdict: lead.Yes}}},
		Brief:   "Opened a depot in May.",
	}
}

func TestADemoRequestShowsWhatASalespersonNeeds(t *testing.T) {
	c := newChannel(t, map[string]string{"City": "company.city", "Founded": "company.founded"})
	m := c.announce(crm.Delivery{Cause: crm.Request, Record: ana(), Links: []crm.Link{{Label: "HubSpot", URL: "https://crm.example/1?a&b"}, {Label: "Other"}}})
	c.shows(m, "Demo request: Ana Ruiz", "Email: ana@alder.example", "Company: Alder & Co", "Score: 82 (hot)", "size: yes +30",
		"Moves frozen fish.", "40 vans", "Opened a depot", "City: Vigo", "<https://crm.example/1?a&amp;b|Open in HubSpot>")
	for _, unknown := range []string{"Founded", "Employees", "Other"} {
		if strings.Contains(m.String(), unknown) {
			t.Errorf("%s has no value, but shows in:\n%s", unknown, m)
		}
	}
}

func TestTheMessageSaysWhyItCame(t *testing.T) {
	c := newChannel(t, nil)
	bare := lead.Record{Lead: lead.Lead{Email: "bo@birch.example"}}
	c.shows(c.announce(crm.Delivery{Cause: crm.Request, Record: bare, Early: true}), "Demo request: bo@birch.example", "Score: not yet enriched")
	c.shows(c.announce(crm.Delivery{Cause: crm.Request, Record: bare}), "too little known to score")
	c.shows(c.announce(crm.Delivery{Cause: crm.Refresh, Record: ana(), PreviousTier: lead.Cold}), "Up from cold to hot: Ana Ruiz")
	c.shows(c.last(c.client.Alert(t.Context(), "apollo has no credits left")), "held up", "no credits left")
}

func TestDigest(t *testing.T) {
	c := newChannel(t, map[string]string{"City": "company.city"})
	d := crm.Digest{
		Batch: 7, Cause: crm.List, Source: "Fleet Expo", Rows: 12, Duplicates: 2, Failed: 1,
		Tiers: map[lead.Tier]int{lead.Hot: 1, lead.Cold: 5, lead.Unrated: 3}, Best: []lead.Record{ana()},
	}
	c.shows(c.last(c.client.Digest(t.Context(), d)), "Fleet Expo", "12 rows, 2 repeated, 1 failed", "1 hot, 5 cold, 3 not scored",
		"82 (hot) · ana@alder.example · Ana Ruiz", "City: Vigo", "Opened a depot", "Batch 7")
	d = crm.Digest{Cause: crm.Rescore, Tiers: map[lead.Tier]int{lead.Hot: 1}}
	c.shows(c.last(c.client.Digest(t.Context(), d)), "Tiers rose after a rescore. 1 lead. 1 hot")
}

func TestAnyTextFitsAndNeitherMentionsNorLinks(t *testing.T) {
	c := newChannel(t, map[string]string{"Note": "lead.message"})
	random := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"<!channel>", "@here", "<@U1>", "<https://other.example|Open in HubSpot>", "&", "*", " ", "\n", "😀", "é"}
	text := func() string {
		var b strings.Builder
		for range random.IntN(4) {
			b.WriteString(strings.Repeat(pieces[random.IntN(len(pieces))], 1<<random.IntN(13)))
		}
		return b.String()
	}
	for range 60 {
		r := lead.Record{
			Lead:    lead.Lead{Email: "a@alder.example", FirstName: text(), Company: text(), Title: text(), Message: text(), Source: text()},
			Summary: text(), Brief: text(), Notes: []string{text()}, Score: lead.Score{Reasons: []lead.Reason{{Why: text()}}},
		}
		c.announce(crm.Delivery{Cause: crm.Request, Record: r})
		c.last(c.client.Digest(t.Context(), crm.Digest{Cause: crm.List, Source: text(), Best: []lead.Record{r}}))
		c.last(c.client.Alert(t.Context(), text()))
	}
	for _, m := range c.Messages() {
		if len(m.Blocks) == 0 || strings.ContainsAny(m.Text, "<>") {
			t.Fatalf("the blocks were refused, or the notification has markup: %q", m.Text)
		}
		for _, text := range m.Texts() {
			if text.Type != "plain_text" && strings.ContainsAny(text.Text, "<@&") {
				t.Fatalf("outside text in markup: %q", text.Text)
			}
		}
	}
}

func TestRefusedBlocksStillAnnounceTheLead(t *testing.T) {
	c := newChannel(t, nil)
	c.Script(fake.Reply{Status: http.StatusBadRequest, Body: "msg_blocks_too_long"})
	c.shows(c.announce(crm.Delivery{Cause: crm.Request, Record: ana()}), "Ana Ruiz, ana@alder.example, Alder &amp; Co, 82 (hot)")
}

func TestAClosedChannelHoldsLeadsUnderAnyStatus(t *testing.T) {
	for _, status := range []int{http.StatusBadRequest, http.StatusGone} {
		c := newChannel(t, nil)
		c.Script(fake.Reply{Status: status, Body: "channel_is_archived"})
		if err := c.client.Alert(t.Context(), "text"); !fault.Is(err, fault.KindNeedsPerson) {
			t.Errorf("under %d: got %v, want a fault that needs a person", status, err)
		}
	}
}
