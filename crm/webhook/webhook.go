// Package webhook posts each lead as signed JSON to any address.
// It follows https://www.standardwebhooks.com.
package webhook

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/lead"
)

// A rate that a small server can take, and how many leads are posted side by side.
const (
	PerSecond = 20
	BatchSize = 8
)

// Settings are the "webhook" destination of a pipeline file.
type Settings struct {
	crm.Settings `yaml:",inline"`

	URL string `yaml:"url"`
}

// Config adds to Settings what does not belong in a file.
type Config struct {
	Settings
	// Secret is the signing key in base64, with or without "whsec_" before it.
	Secret string
	Gate   *remote.Gate
}

// Client is a crm.Destination.
type Client struct {
	http    *remote.Client
	key     []byte
	mapping crm.Mapping
}

// event holds nothing that depends on when it is sent, so a repeat has the same body.
type event struct {
	Type  string         `json:"type"`
	ID    string         `json:"id"`
	Cause crm.Cause      `json:"cause"`
	Batch int64          `json:"batch"`
	Data  map[string]any `json:"data"`
}

// New checks the settings and returns a client.
func New(c Config) (*Client, error) {
	defaults := crm.Columns()
	for _, name := range []string{"phone", "website", "message", "source"} {
		defaults[name] = "lead." + name
	}
	mapping, err := crm.NewMapping(defaults, c.Fields)
	encoded := strings.TrimPrefix(c.Secret, "whsec_")
	key, errKey := base64.StdEncoding.DecodeString(encoded)
	if errKey != nil || c.Secret != "" && len(key) == 0 {
		err = errors.Join(err, errors.New(`WEBHOOK_SECRET must be in base64; make one with: echo "whsec_$(openssl rand -base64 32)"`))
	}
	return &Client{key: key, mapping: mapping, http: &remote.Client{
		Gate:    cmp.Or(c.Gate, remote.Gates{}.New("webhook", PerSecond)),
		BaseURL: c.URL,
		Secrets: append(remote.SecretsIn(c.URL), encoded),
		KeyHint: "the webhook's address and WEBHOOK_SECRET",
	}}, err
}

// Deliver implements crm.Destination.
func (c *Client) Deliver(ctx context.Context, deliveries []crm.Delivery) []error {
	errs := make([]error, len(deliveries))
	var posts sync.WaitGroup
	for i := range deliveries {
		posts.Go(func() { errs[i] = c.post(ctx, &deliveries[i]) })
	}
	posts.Wait()
	return errs
}

func (c *Client) post(ctx context.Context, d *crm.Delivery) error {
	body, err := json.Marshal(event{Type: "lead.enriched", ID: d.ID, Cause: d.Cause, Batch: d.Batch, Data: c.mapping.Values(&d.Record)})
	if err != nil {
		return fault.BadRow("encode the webhook's fields: %w", err)
	}
	// Receivers refuse an old timestamp, so the wait for a turn comes before signing.
	if ctx, err = c.http.Gate.Turn(ctx); err != nil {
		return err
	}
	req, err := c.http.Request(ctx, http.MethodPost, "", json.RawMessage(body))
	if err != nil {
		return err
	}
	now := strconv.FormatInt(time.Now().Unix(), 10)
	mac := hmac.New(sha256.New, c.key)
	fmt.Fprintf(mac, "%s.%s.%s", d.ID, now, body)
	req.Header.Set("Webhook-Id", d.ID)
	req.Header.Set("Webhook-Timestamp", now)
	req.Header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	_, err = c.http.Send(req)
	return err
}

// Check asks only for OPTIONS, since any post would start the receiver's work. Every answer shows that it is there.
func (c *Client) Check(ctx context.Context) ([]string, error) {
	probe := *c.http
	probe.Gate = probe.Gate.Branch("check", 0) // a refusal here must not pause deliveries
	req, err := probe.Request(ctx, http.MethodOptions, "", nil)
	if err != nil {
		return nil, err
	}
	if reply, err := probe.Send(req); reply == nil {
		return nil, fmt.Errorf("%w; check its address", err)
	}
	return []string{"the server answers; only a delivery can show that it knows this path and WEBHOOK_SECRET"}, nil
}

// Facts implements crm.Destination.
func (c *Client) Facts() []lead.Fact { return c.mapping.CustomFacts() }
