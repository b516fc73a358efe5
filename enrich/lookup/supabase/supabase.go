// Package supabase searches a knowledge base by meaning.
// It follows https://supabase.com/docs/guides/ai/langchain.
package supabase

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/enrich/lookup"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/remote"
)

const (
	defaultFloor = 0.4
	defaultCount = 4
	maxCount     = 50
)

// Settings are the keys of a lookup of this kind.
type Settings struct {
	Function      string   `yaml:"function"`
	Schema        string   `yaml:"schema"`
	MinSimilarity *float64 `yaml:"min_similarity"`
	MatchCount    int      `yaml:"match_count"`
	// Arguments are the function's other arguments, passed as they are. They replace an empty filter.
	Arguments map[string]any `yaml:"arguments"`
}

// Embedder is a model that turns texts into vectors, in order.
type Embedder interface {
	enrich.Model
	Embed(ctx context.Context, texts []string) ([][]float32, enrich.Cost, error)
}

// Config adds to Settings what does not belong in a file.
type Config struct {
	Settings
	URL, Key string
	Gate     *remote.Gate
	// Embedder must be the model that embedded the documents.
	Embedder Embedder
}

// Client is a lookup.Source.
type Client struct {
	http      *remote.Client
	embedder  Embedder
	path      string
	arguments map[string]any
	floor     float64
}

// New returns a client.
func New(c Config) (*Client, error) {
	floor, count := *cmp.Or(c.MinSimilarity, new(defaultFloor)), cmp.Or(c.MatchCount, defaultCount)
	if !(floor >= -1 && floor <= 1) || count < 1 || count > maxCount {
		return nil, errors.New("min_similarity runs from -1 to 1, and match_count from 1 to 50")
	}
	arguments := maps.Clone(c.Arguments)
	if arguments == nil {
		arguments = map[string]any{"filter": struct{}{}}
	}
	arguments["match_count"] = count
	header := http.Header{"Apikey": {c.Key}, "Authorization": {"Bearer " + c.Key}}
	if c.Schema != "" {
		header.Set("Content-Profile", c.Schema)
	}
	return &Client{
		embedder: c.Embedder, arguments: arguments, floor: floor,
		path: "/rest/v1/rpc/" + url.PathEscape(cmp.Or(c.Function, "match_documents")),
		http: &remote.Client{
			Gate:     cmp.Or(c.Gate, remote.Gates{}.New("supabase", 0)),
			BaseURL:  c.URL,
			Header:   header,
			Secrets:  []string{c.Key},
			KeyHint:  "SUPABASE_KEY",
			Classify: classify,
		},
	}, nil
}

// Terms implements lookup.Source.
func (c *Client) Terms() lookup.Terms {
	longest := enrich.Prompt{Data: strings.Repeat("?", 4*lookup.MaxQuestionLength)}
	return lookup.Terms{
		Account:     enrich.Account{Vendor: "model", Step: "embed"},
		Description: "Searches the seller's knowledge base, such as product docs and FAQs, and returns the passages nearest to each question.",
		PerCall:     lookup.MaxQuestions,
		Most:        enrich.Cost{USD: c.embedder.Most(longest).USD},
		Keep:        lookup.KeepOwn,
	}
}

// Turn implements lookup.Source.
func (c *Client) Turn(ctx context.Context) (context.Context, error) { return c.embedder.Turn(ctx) }

// Search implements lookup.Source.
func (c *Client) Search(ctx context.Context, questions []lookup.Question) (map[lookup.Question][]lookup.Item, enrich.Cost, error) {
	texts := make([]string, len(questions))
	for i, q := range questions {
		texts[i] = q.Text
	}
	vectors, cost, err := c.embedder.Embed(ctx, texts)
	if err != nil {
		return nil, cost, err
	}
	items, errs := make([][]lookup.Item, len(questions)), make([]error, len(questions))
	var wg sync.WaitGroup
	for i, vector := range vectors {
		wg.Go(func() { items[i], errs[i] = c.match(ctx, vector) })
	}
	wg.Wait()
	found := map[lookup.Question][]lookup.Item{}
	for i, q := range questions {
		if errs[i] == nil {
			found[q] = items[i]
		}
	}
	return found, cost, cmp.Or(errs...)
}

// match applies the floor itself, because the function returns the nearest rows however far they are.
func (c *Client) match(ctx context.Context, vector []float32) (items []lookup.Item, err error) {
	arguments := maps.Clone(c.arguments)
	arguments["query_embedding"] = vector
	var rows []struct {
		Content string `json:"content"`
		// Similarity is null for a row without an embedding, and the string "NaN" for a zero one.
		Similarity any `json:"similarity"`
	}
	if err := c.http.JSON(ctx, http.MethodPost, c.path, arguments, &rows); err != nil {
		return nil, err
	}
	for _, row := range rows {
		if similarity, ok := row.Similarity.(float64); ok && similarity >= c.floor {
			items = append(items, lookup.Item{Content: row.Content})
		}
	}
	return items, nil
}

func classify(r *remote.Reply) error {
	switch {
	case r.Status == http.StatusBadRequest && bytes.Contains(r.Body, []byte(`"22000"`)):
		return fault.NeedsPerson("supabase", "%w; models.embed must be the model that embedded the documents", r)
	case r.Status == http.StatusNotFound, r.Status == http.StatusMultipleChoices:
		return fault.NeedsPerson("supabase", "%w; check SUPABASE_URL and the lookup's function and arguments", r)
	}
	return nil
}
