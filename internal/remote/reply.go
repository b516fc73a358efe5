package remote

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/lead"
)

// Reply is a vendor's whole answer. A refusal's fault wraps it, so a caller
// that wants the details finds them with errors.As.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte

	client *Client
}

// Error gives the status and the start of the vendor's own explanation.
func (r *Reply) Error() string {
	var body struct {
		Message      string          `json:"message"`
		ErrorMessage string          `json:"error_message"`
		Error        json.RawMessage `json:"error"`
	}
	var plain string
	if json.Unmarshal(r.Body, &body) == nil && json.Unmarshal(body.Error, &plain) != nil {
		_ = json.Unmarshal(body.Error, &body) // "error" may be an object with its own message
	}
	text := r.client.Redact(cmp.Or(body.Message, body.ErrorMessage, plain, string(r.Body), http.StatusText(r.Status)))
	text = strings.Join(strings.Fields(strings.ToValidUTF8(lead.Clip(text, 300), "")), " ")
	return fmt.Sprintf("%s answered %d: %s", r.client.Gate.Vendor, r.Status, strings.ReplaceAll(text, "\x00", ""))
}

// Decode reads the body as JSON.
func (r *Reply) Decode(out any) error {
	if err := json.Unmarshal(r.Body, out); err != nil {
		return fault.TryAgain("%s sent a reply that could not be read: %w", r.client.Gate.Vendor, err)
	}
	return nil
}

// RetryAt returns the time that Retry-After names, or now plus fallback.
func (r *Reply) RetryAt(fallback time.Duration) time.Time {
	value := r.Header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return time.Now().Add(time.Duration(min(seconds, 24*60*60) * float64(time.Second)))
	}
	if at, err := http.ParseTime(value); err == nil {
		return at
	}
	return time.Now().Add(fallback)
}

// Number returns a header's value, and whether it holds one.
func (r *Reply) Number(header string) (int, bool) {
	n, err := strconv.Atoi(r.Header.Get(header))
	return n, err == nil
}

func (r *Reply) classify() error {
	vendor := r.client.Gate.Vendor
	switch status := r.Status; {
	case status >= 200 && status < 300:
		return nil
	case status == http.StatusTooManyRequests:
		return fault.WaitUntil(vendor, r.RetryAt(time.Second), "%w", r)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return fault.NeedsPerson(vendor, "%w; check %s", r, cmp.Or(r.client.KeyHint, "its key"))
	case status == http.StatusPaymentRequired:
		return fault.NeedsPerson(vendor, "%w; add credit to the account", r)
	case status < 400, status == http.StatusNotFound, status == http.StatusMethodNotAllowed, status == http.StatusGone:
		return fault.NeedsPerson(vendor, "%w; check its address and settings", r)
	case status >= 500, status == http.StatusRequestTimeout, status == http.StatusConflict, status == http.StatusLocked:
		return fault.TryAgain("%w", r)
	}
	return fault.BadRow("%w", r)
}
