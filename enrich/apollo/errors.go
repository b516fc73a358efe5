package apollo

import (
	"bytes"
	"net/http"
	"regexp"
	"time"

	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/remote"
)

var noCredits = regexp.MustCompile(`(?i)insufficient credits|CREDITS_EXHAUSTED`)

// classify tells apart the three things that Apollo's 422 can mean.
func (c *Client) classify(r *remote.Reply) error {
	gate := c.http.Gate
	for _, window := range []string{"hourly", "24-hour", "daily"} {
		limit, limited := r.Number("x-rate-limit-" + window)
		if left, ok := r.Number("x-" + window + "-requests-left"); ok && limited {
			gate.Allowance(left, limit, time.Hour)
		}
	}
	switch {
	case r.Status != http.StatusUnprocessableEntity:
		return nil
	case noCredits.Match(r.Body):
		return fault.NeedsPerson(gate.Vendor, "Apollo has no credits left; add credits to the account")
	case bytes.Contains(r.Body, []byte("API_KEY_REQUIRED")):
		return fault.NeedsPerson(gate.Vendor, "Apollo got no key; set APOLLO_API_KEY")
	}
	return nil
}
