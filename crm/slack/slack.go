// Package slack announces leads in a channel, through an incoming webhook.
// It follows https://docs.slack.dev/messaging/sending-messages-using-incoming-webhooks.
package slack

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/lead"
)

// Slack's limit for one channel, and one lead per call so that each post is recorded at once.
const (
	PerSecond = 1
	BatchSize = 1
)

const defaultPatience = 30 * time.Second

// Settings are the "slack" destination of a pipeline file.
type Settings struct {
	crm.Settings `yaml:",inline"`

	// Patience is how long a demo request may wait for enrichment before it is announced without.
	Patience time.Duration `yaml:"patience"`
}

// Config adds to Settings what does not belong in a file.
type Config struct {
	Settings
	WebhookURL string
	Gate       *remote.Gate
}

// Client is a crm.Announcer.
type Client struct {
	http     *remote.Client
	fields   crm.Mapping
	patience time.Duration
}

// New checks the settings and returns a client.
func New(c Config) (*Client, error) {
	fields, err := crm.NewMapping(nil, c.Fields)
	if c.Patience < 0 {
		err = errors.Join(err, errors.New("patience must not be negative"))
	}
	client := &Client{fields: fields, patience: cmp.Or(c.Patience, defaultPatience)}
	client.http = &remote.Client{
		Gate:     cmp.Or(c.Gate, remote.Gates{}.New("slack", PerSecond)),
		BaseURL:  c.WebhookURL,
		Secrets:  remote.SecretsIn(c.WebhookURL),
		KeyHint:  "SLACK_WEBHOOK_URL",
		Classify: client.classify,
	}
	return client, err
}

// Deliver implements crm.Destination.
func (c *Client) Deliver(ctx context.Context, deliveries []crm.Delivery) []error {
	errs := make([]error, len(deliveries))
	for i := range deliveries {
		errs[i] = c.post(ctx, announcement(&deliveries[i], c.fields))
	}
	return errs
}

// Digest implements crm.Announcer.
func (c *Client) Digest(ctx context.Context, d crm.Digest) error {
	return c.post(ctx, digest(d, c.fields))
}

// Alert implements crm.Announcer.
func (c *Client) Alert(ctx context.Context, text string) error {
	const title = "Leads are held up"
	m := newMessage(title, title+": "+text)
	m.paragraph("", text)
	return c.post(ctx, m)
}

// Patience implements crm.Announcer.
func (c *Client) Patience() time.Duration { return c.patience }

// Facts implements crm.Destination.
func (c *Client) Facts() []lead.Fact { return c.fields.Facts() }

// Check sends an empty message, which a live webhook refuses for its lack of text.
func (c *Client) Check(ctx context.Context) ([]string, error) {
	switch err := c.http.JSON(ctx, http.MethodPost, "", struct{}{}, nil); {
	case err == nil:
		return []string{"SLACK_WEBHOOK_URL took an empty message, which Slack would refuse; is it the right address?"}, nil
	case fault.Is(err, fault.KindBadRow):
		return nil, nil
	default:
		return nil, err
	}
}

func (c *Client) post(ctx context.Context, m *message) error {
	err := c.http.JSON(ctx, http.MethodPost, "", m, nil)
	if fault.Is(err, fault.KindBadRow) {
		// Slack does not publish its limit on all blocks together. The one-line form always fits.
		m.Blocks = nil
		err = c.http.JSON(ctx, http.MethodPost, "", m, nil)
	}
	return err
}

// classify goes by the body, because Slack documents no status for most of these.
func (c *Client) classify(r *remote.Reply) error {
	vendor := c.http.Gate.Vendor
	switch strings.TrimSpace(string(r.Body)) {
	case "invalid_token", "no_service", "no_service_id", "no_active_hooks", "no_team", "team_disabled":
		return fault.NeedsPerson(vendor, "%w; the webhook is gone, so make a new one and set SLACK_WEBHOOK_URL", r)
	case "channel_not_found", "channel_is_archived", "action_prohibited", "posting_to_general_channel_denied":
		return fault.NeedsPerson(vendor, "%w; open the channel to the webhook, or set SLACK_WEBHOOK_URL to one for another channel", r)
	}
	return nil
}
