package apollo

import (
	"bytes"
	"encoding/json"
	"net/http"
	"regexp"
	"time"

	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/remote"
)

var noCredits = regexp.MustCompile(`(?i)insufficient credits|CREDITS_EXHAUSTED`)

// longWindows are named as in the headers, which spell a day in two ways.
var longWindows = []string{"hourly", "24-hour", "daily"}

// classify tells apart the three things that Apollo's 422 can mean, in its older and its newer errors.
func classify(r *remote.Reply) error {
	var body struct {
		Status  string          `json:"status"`
		Details json.RawMessage `json:"error_details"`
	}
	if r.Status >= http.StatusBadRequest || bytes.Contains(r.Body, []byte(`"failed"`)) {
		_ = json.Unmarshal(r.Body, &body) // a 401 is plain text
	}
	failed := r.Status >= http.StatusBadRequest || body.Status == "failed"
	switch {
	case !failed:
		return nil
	case noCredits.Match(r.Body):
		return fault.NeedsPerson(name, "Apollo has no credits left; add credits to the account")
	case bytes.Contains(r.Body, []byte("API_KEY_REQUIRED")):
		return fault.NeedsPerson(name, "Apollo got no key; set APOLLO_API_KEY")
	}
	if bytes.HasPrefix(body.Details, []byte("{")) {
		r.Body = body.Details // its message is the one to quote
	}
	switch {
	case r.Status == http.StatusTooManyRequests:
		return fault.WaitUntil(name, r.RetryAt(untilRoom(r)), "%w", r)
	case r.Status < http.StatusBadRequest:
		return fault.TryAgain("%w", r)
	}
	return nil
}

// reserve has lists leave part of an endpoint's allowance to demo requests.
func reserve(gate *remote.Gate, r *remote.Reply) {
	for _, window := range longWindows {
		limit, limited := r.Number("x-rate-limit-" + window)
		if left, ok := requestsLeft(r, window); ok && limited {
			gate.Allowance(left, limit, time.Hour)
		}
	}
}

// untilRoom is how long to wait when a 429 does not say. The headers tell which window is full, but not when it ends.
func untilRoom(r *remote.Reply) time.Duration {
	for _, window := range longWindows {
		if left, ok := requestsLeft(r, window); ok && left <= 0 {
			return 10 * time.Minute
		}
	}
	if left, ok := requestsLeft(r, "minute"); ok && left <= 0 {
		return 15 * time.Second
	}
	return time.Second
}

func requestsLeft(r *remote.Reply, window string) (int, bool) {
	return r.Number("x-" + window + "-requests-left")
}
