package pdl

import (
	"bytes"
	"net/http"
	"time"

	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/remote"
)

// window is how long a rate limit can last.
const window = time.Minute

func classify(r *remote.Reply) error {
	switch {
	case r.Status == http.StatusNotFound && bytes.Contains(r.Body, []byte(`"not_found"`)):
		r.Status = http.StatusOK // a miss, which the body repeats; any other 404 is a wrong address
	case r.Status == http.StatusTooManyRequests:
		until, err := time.Parse(time.RFC3339, r.Header.Get("X-Ratelimit-Reset"))
		if err != nil {
			until = r.RetryAt(window)
		}
		// Our clock may be ahead of the vendor's.
		if soonest := time.Now().Add(time.Second); until.Before(soonest) {
			until = soonest
		}
		return fault.WaitUntil(name, until, "%w", r)
	}
	return nil
}

// trouble is the fault in an item that is no answer. A bulk call is a 200 even when its items fail.
func (it item) trouble() error {
	switch it.Status {
	case http.StatusOK, http.StatusNotFound, http.StatusBadRequest:
		return nil
	case http.StatusPaymentRequired:
		return fault.NeedsPerson(name, "People Data Labs has no credits left; add credits to the account")
	case http.StatusTooManyRequests:
		return fault.WaitUntil(name, time.Now().Add(window), "the rate limit of People Data Labs is used up")
	}
	return fault.TryAgain("%s answered for a company with status %d", name, it.Status)
}
