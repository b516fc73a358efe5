package fake

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Webhook receives events and verifies them as Standard Webhooks says. It refuses an address that starts with "refused@".
type Webhook struct {
	*Vendor
	// Address and Secret are the values for WEBHOOK_URL and WEBHOOK_SECRET.
	Address, Secret string

	events []WebhookEvent
}

// WebhookEvent is a verified post.
type WebhookEvent struct {
	Type, ID, Cause string
	Batch           int64
	Data            Object
}

// NewWebhook starts a receiver.
func NewWebhook() *Webhook {
	w := &Webhook{Vendor: NewVendor(), Secret: "whsec_" + base64.StdEncoding.EncodeToString([]byte(Key))}
	w.Address = w.URL + "/catch/" + Key
	Handle(w.Vendor, "POST /catch/"+Key, func(r *http.Request, e WebhookEvent) Reply {
		id, timestamp := r.Header.Get("webhook-id"), r.Header.Get("webhook-timestamp")
		mac := hmac.New(sha256.New, []byte(Key))
		_, _ = io.WriteString(mac, id+"."+timestamp+".")
		_, _ = io.Copy(mac, r.Body)
		seconds, _ := strconv.ParseInt(timestamp, 10, 64)
		switch email, _ := e.Data["email"].(string); {
		case r.Header.Get("webhook-signature") != "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)),
			time.Since(time.Unix(seconds, 0)).Abs() > 5*time.Minute, id != e.ID:
			return Reply{Status: http.StatusUnauthorized, Body: "bad signature for " + r.URL.Path}
		case strings.HasPrefix(email, "refused@"):
			return Reply{Status: http.StatusUnprocessableEntity, Body: "not this one"}
		}
		w.events = append(w.events, e)
		return Reply{Status: http.StatusNoContent, Body: ""}
	})
	return w
}

// Events returns what was accepted, repeats included.
func (w *Webhook) Events() (events []WebhookEvent) {
	w.Locked(func() { events = slices.Clone(w.events) })
	return events
}
