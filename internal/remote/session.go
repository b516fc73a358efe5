package remote

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/leadline/leadline/fault"
)

// Session signs calls with an OAuth access token. Not every vendor says how long
// a token lasts, so one is kept until it is refused.
type Session struct {
	// Login is the token endpoint.
	Login Client
	// Grant returns the form that is exchanged for a token.
	Grant func() (url.Values, error)

	mu      sync.Mutex
	current *token
}

type token struct {
	Access string `json:"access_token"`
	// BaseURL is where Salesforce wants the calls to go.
	BaseURL string `json:"instance_url"`
}

var errExpired = errors.New("the access token has expired")

// JSON is c.JSON with the token. A call whose token is refused did nothing, and is repeated once with a new one.
func (s *Session) JSON(ctx context.Context, c Client, method, path string, in, out any) error {
	t, err := s.token(ctx, nil)
	if err != nil {
		return err
	}
	first := t.sign(c)
	first.Classify = func(r *Reply) error {
		if r.Status == http.StatusUnauthorized {
			return fault.BadRow("%w", errExpired) // the one kind that a gate does not hold against the vendor
		}
		if c.Classify == nil {
			return nil
		}
		return c.Classify(r)
	}
	if err := first.JSON(ctx, method, path, in, out); !errors.Is(err, errExpired) {
		return err
	}
	if t, err = s.token(ctx, t); err != nil {
		return err
	}
	return t.sign(c).JSON(ctx, method, path, in, out)
}

func (t *token) sign(c Client) *Client {
	header := http.Header{"Authorization": {"Bearer " + t.Access}}
	maps.Copy(header, c.Header)
	c.Header, c.Secrets, c.BaseURL = header, append(slices.Clip(c.Secrets), t.Access), cmp.Or(t.BaseURL, c.BaseURL)
	return &c
}

// token returns one other than refused. Callers that hold the same refused token share one login.
func (s *Session) token(ctx context.Context, refused *token) (*token, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current == nil || s.current == refused {
		t, err := s.login(ctx)
		if err != nil {
			return nil, err
		}
		s.current = t
	}
	return s.current, nil
}

func (s *Session) login(ctx context.Context) (*token, error) {
	form, err := s.Grant()
	if err != nil {
		return nil, err
	}
	c := s.Login
	c.Secrets = append(slices.Clip(c.Secrets), form.Get("client_secret"), form.Get("assertion"))
	c.Classify = refusedGrant
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.BaseURL, strings.NewReader(form.Encode()))
	if err != nil {
		return nil, fault.NeedsPerson(c.Gate.Vendor, "the address at which to sign in to %s is not valid; check %s", c.Gate.Vendor, c.KeyHint)
	}
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	reply, err := c.Send(req)
	if err != nil {
		return nil, err
	}
	var t token
	if reply.Decode(&t) != nil || t.Access == "" {
		return nil, fault.TryAgain("%s sent no access token", c.Gate.Vendor)
	}
	return &t, nil
}

// refusedGrant keeps OAuth's 400 for bad credentials from failing leads.
func refusedGrant(r *Reply) error {
	if !fault.Is(r.classify(), fault.KindBadRow) {
		return nil
	}
	var body struct {
		Description string `json:"error_description"`
	}
	_ = r.Decode(&body) // the description is optional
	return fault.NeedsPerson(r.client.Gate.Vendor, "%w (%s); check %s", r, cmp.Or(body.Description, "no reason given"), r.client.KeyHint)
}
