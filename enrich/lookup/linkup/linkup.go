// Package linkup searches the web.
// It follows https://docs.linkup.so/pages/documentation/api-reference/endpoint/post-search.
package linkup

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/enrich/lookup"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/remote"
)

// Linkup's address, and its limit for one organisation.
const (
	BaseURL   = "https://api.linkup.so/v1"
	PerSecond = 10
)

// depths holds the list price of a search, in US dollars, and the time to allow for it.
var depths = map[string]struct {
	usd     float64
	timeout time.Duration
}{
	"fast":     {0.006, 30 * time.Second},
	"standard": {0.006, 30 * time.Second},
	"deep":     {0.055, enrich.CallLimit},
}

// Settings are the keys of a lookup of this kind.
type Settings struct {
	Depth string `yaml:"depth"`
}

// Config adds to Settings what does not belong in a file.
type Config struct {
	Settings
	BaseURL string
	Key     string
	Gate    *remote.Gate
}

// Client is a lookup.Source.
type Client struct {
	depth string
	http  *remote.Client
}

// New returns a client.
func New(c Config) (*Client, error) {
	depth := cmp.Or(c.Depth, "standard")
	if _, ok := depths[depth]; !ok {
		return nil, errors.New("depth is fast, standard or deep")
	}
	return &Client{depth: depth, http: &remote.Client{
		Gate:     cmp.Or(c.Gate, remote.Gates{}.New("linkup", PerSecond)),
		BaseURL:  cmp.Or(c.BaseURL, BaseURL),
		Header:   http.Header{"Authorization": {"Bearer " + c.Key}},
		Secrets:  []string{c.Key},
		KeyHint:  "LINKUP_API_KEY",
		Timeout:  depths[depth].timeout,
		Classify: classify,
	}}, nil
}

// Terms implements lookup.Source.
func (c *Client) Terms() lookup.Terms {
	return lookup.Terms{
		Account:     enrich.Account{Vendor: "linkup", Step: "search"},
		Description: "Searches the public web, for news and for facts about other companies, and returns a short answer to each question.",
		PerCall:     1,
		Most:        enrich.Cost{USD: depths[c.depth].usd},
		Keep:        7 * 24 * time.Hour,
		Public:      true,
	}
}

// Turn implements lookup.Source.
func (c *Client) Turn(ctx context.Context) (context.Context, error) { return c.http.Gate.Turn(ctx) }

type query struct {
	Q          string `json:"q"`
	Depth      string `json:"depth"`
	OutputType string `json:"outputType"`
}

type sourcedAnswer struct {
	Answer  string `json:"answer"`
	Sources []struct {
		URL     string `json:"url"`
		Snippet string `json:"snippet"`
	} `json:"sources"`
}

// Search implements lookup.Source.
func (c *Client) Search(ctx context.Context, questions []lookup.Question) (map[lookup.Question][]lookup.Item, enrich.Cost, error) {
	q := questions[0]
	in := query{Q: q.Text, Depth: c.depth, OutputType: "sourcedAnswer"}
	if q.About != "" {
		in.Q += "\nThis is about the company at " + q.About + " and no other of its name."
	}
	var reply sourcedAnswer
	if err := c.http.JSON(ctx, http.MethodPost, "/search", in, &reply); err != nil {
		if r, ok := errors.AsType[*remote.Reply](err); ok && code(r) == "SEARCH_QUERY_NO_RESULT" {
			return nil, enrich.Cost{Calls: 1}, nil // an empty search is not billed
		}
		return nil, enrich.Cost{}, err
	}
	cost := enrich.Cost{Calls: 1, USD: depths[c.depth].usd}
	// An answer without a source is Linkup's way of saying that it found nothing.
	if len(reply.Sources) == 0 || q.About != "" && !reply.concerns(q.About) {
		return nil, cost, nil
	}
	return map[lookup.Question][]lookup.Item{q: {{Content: reply.Answer}}}, cost, nil
}

func code(r *remote.Reply) string {
	var body struct{ Error struct{ Code string } }
	_ = json.Unmarshal(r.Body, &body) // a body without a code gets the usual meaning of its status
	return body.Error.Code
}

// classify tells spent credit from a rate limit, since both are 429.
func classify(r *remote.Reply) error {
	if r.Status != http.StatusTooManyRequests {
		return nil
	}
	if c := code(r); c == "INSUFFICIENT_FUNDS_CREDITS" || c == "EXCEED_BUDGET_LIMIT" {
		return fault.NeedsPerson("linkup", "%w; add credit or raise the key's budget", r)
	}
	return nil
}
