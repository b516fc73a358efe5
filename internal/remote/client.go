// Package remote is the HTTP client that every vendor package uses. It owns
// deadlines, reply sizes, rate limits, the kind of each error, and redaction.
package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"github.com/leadline/leadline/fault"
)

const (
	defaultTimeout = 30 * time.Second
	maxReply       = 64 << 20
	// A rate limit that ends this soon is waited out in place; a longer one parks the lead.
	shortWait    = 3 * time.Second
	maxShortWait = 5
)

// shared follows no redirect, because a custom key header would follow it too.
var shared = &http.Client{
	Transport:     transport(),
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func transport() http.RoundTripper {
	t := http.DefaultTransport.(*http.Transport).Clone()
	t.MaxIdleConns, t.MaxIdleConnsPerHost = 2048, 1024
	return t
}

// Client calls one vendor. Every error that it returns is a fault without secrets.
type Client struct {
	// Gate paces the calls and names the vendor.
	Gate *Gate
	// BaseURL goes before each path.
	BaseURL string
	// Header is sent with every request.
	Header http.Header
	// Secrets are cut out of every error.
	Secrets []string
	// KeyHint names the setting to check when the vendor refuses access.
	KeyHint string
	// Timeout bounds one call, not the wait for its turn. The default is 30 s.
	Timeout time.Duration
	// Classify sees every reply and returns the vendor's exceptions to the usual
	// meaning of a status. Nil leaves the reply to the usual rules.
	Classify func(*Reply) error
}

// JSON sends in, unless it is nil, and decodes the reply into out, unless that is nil.
func (c *Client) JSON(ctx context.Context, method, path string, in, out any) error {
	req, err := c.Request(ctx, method, path, in)
	if err != nil {
		return err
	}
	reply, err := c.Send(req)
	if err != nil || out == nil {
		return err
	}
	return reply.Decode(out)
}

// Request builds a request with a JSON body, for callers that add headers of their own.
func (c *Client) Request(ctx context.Context, method, path string, in any) (*http.Request, error) {
	var body []byte
	if in != nil {
		var err error
		if body, err = json.Marshal(in); err != nil {
			return nil, fault.BadRow("encode the request to %s: %w", c.Gate.Vendor, err)
		}
	}
	base := c.BaseURL
	if path != "" {
		base = strings.TrimRight(base, "/")
	}
	req, err := http.NewRequestWithContext(ctx, method, base+path, bytes.NewReader(body))
	if err != nil {
		return nil, fault.NeedsPerson(c.Gate.Vendor, "the address set for %s is not a valid URL", c.Gate.Vendor)
	}
	if in != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	return req, nil
}

// Send waits for a turn and makes the call. It repeats the call only after a
// short rate limit, when the vendor has certainly done nothing.
func (c *Client) Send(req *http.Request) (*Reply, error) {
	for waits := 0; ; waits++ {
		if err := c.Gate.wait(req.Context()); err != nil {
			return nil, err
		}
		start := time.Now()
		reply, err := c.call(req)
		if req.Context().Err() != nil && err != nil {
			return nil, req.Context().Err()
		}
		err = c.redact(err)
		c.Gate.report(err, start)
		if !fault.Is(err, fault.KindWait) || time.Until(fault.Of(err).Until) > shortWait || waits == maxShortWait {
			return reply, err
		}
		if req.GetBody != nil {
			if req.Body, err = req.GetBody(); err != nil {
				return nil, err
			}
		}
	}
}

// Do is Send in the form that SDKs take as their HTTP client.
func (c *Client) Do(req *http.Request) (*http.Response, error) {
	reply, err := c.Send(req)
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: reply.Status, Header: reply.Header, Body: io.NopCloser(bytes.NewReader(reply.Body)), Request: req}, nil
}

func (c *Client) call(req *http.Request) (*Reply, error) {
	ctx, cancel := context.WithTimeout(req.Context(), cmp.Or(c.Timeout, defaultTimeout))
	defer cancel()
	for name, values := range c.Header {
		req.Header[http.CanonicalHeaderKey(name)] = values
	}
	req.Header.Set("User-Agent", "leadline")
	resp, err := shared.Do(req.WithContext(ctx))
	if err != nil {
		// The URL that this error would print can hold a secret or an address.
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err
		}
		return nil, fault.TryAgain("%s did not answer: %w", c.Gate.Vendor, err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, resp.Body, maxReply))
	if err != nil {
		return nil, fault.TryAgain("%s broke off its reply: %w", c.Gate.Vendor, err)
	}
	reply := &Reply{Status: resp.StatusCode, Header: resp.Header, Body: body, client: c}
	if c.Classify != nil {
		if err := c.Classify(reply); err != nil {
			return reply, err
		}
	}
	return reply, reply.classify()
}

// Redact cuts the client's secrets out of text that came from the vendor.
func (c *Client) Redact(text string) string {
	for _, secret := range c.Secrets {
		if len(secret) >= 4 { // shorter ones are placeholders, and would garble ordinary words
			text = strings.ReplaceAll(text, secret, "[secret]")
		}
	}
	return text
}

func (c *Client) redact(err error) error {
	if err == nil {
		return nil
	}
	f := *fault.Of(err)
	if clean := c.Redact(f.Error()); clean != f.Error() {
		f.Err = fmt.Errorf("%s", clean)
	}
	return &f
}
