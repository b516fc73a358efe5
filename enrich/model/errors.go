package model

import (
	"bytes"
	"net/http"
	"regexp"

	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/remote"
)

var (
	billing    = regexp.MustCompile(`insufficient_quota|credit_balance_exhausted|_(spend|usage)_limit_exceeded`)
	aboutInput = regexp.MustCompile(`context_length_exceeded|content_filter|content_policy|invalid_prompt`)
)

func classify(c *remote.Client, r *remote.Reply) error {
	vendor := c.Gate.Vendor
	switch {
	case r.Status == http.StatusTooManyRequests && billing.Match(r.Body):
		return fault.NeedsPerson(vendor, "%w; add credit or raise the spend limit", r)
	case r.Status == http.StatusUnauthorized && bytes.Contains(r.Body, []byte("API key")):
		// OpenAI's message quotes both ends of the key.
		return fault.NeedsPerson(vendor, "%s answered 401: the key was refused; check %s", vendor, c.KeyHint)
	case r.Status == http.StatusBadRequest && !aboutInput.Match(r.Body):
		// Every lead would be refused alike, so this is about the settings.
		return fault.NeedsPerson(vendor, "%w; check \"models\" in the pipeline file", r)
	}
	return nil
}
