// Package model calls OpenAI, or any server with the same chat API.
// It follows https://developers.openai.com/api/docs/guides/structured-outputs.
package model

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/internal/remote"
)

// Defaults for OpenAI.
const (
	BaseURL   = "https://api.openai.com/v1"
	PerSecond = 50
	// DefaultName is the small model, which scores and picks.
	DefaultName     = "gpt-6-luna"
	DefaultWriter   = "gpt-5.4-mini"
	DefaultEmbedder = "text-embedding-3-small"
)

const (
	defaultConcurrency = 128
	// reasoningRoom is added to the cap of a model that thinks before it writes.
	reasoningRoom = 4000
)

// Settings are one entry under "models" in a pipeline file.
type Settings struct {
	Name    string `yaml:"name"`
	BaseURL string `yaml:"base_url"`
	// KeyEnv names the variable that holds the key for BaseURL.
	KeyEnv string  `yaml:"key_env"`
	Prices *Prices `yaml:"prices"`
	// ReasoningEffort is sent only when set, or when a known model would otherwise reason.
	ReasoningEffort string `yaml:"reasoning_effort"`
	MaxTokens       int    `yaml:"max_tokens"`
	// MaxTokensField is max_tokens for servers that ignore max_completion_tokens.
	MaxTokensField string `yaml:"max_tokens_field"`
	// Concurrency caps the calls in flight for lists.
	Concurrency int `yaml:"concurrency"`
	// Dimensions shortens the vectors of an embedding model.
	Dimensions int `yaml:"dimensions"`
}

// Config adds to Settings what does not belong in a file.
type Config struct {
	Settings
	Key  string
	Gate *remote.Gate
}

// Client is an enrich.ToolUser, and makes embeddings.
type Client struct {
	settings   Settings
	http       *remote.Client
	chat       openai.ChatCompletionService
	embeddings openai.EmbeddingService
	places     remote.Places
}

// New returns a client. Known models get their list prices and do not reason unless told to.
func New(c Config) *Client {
	s := c.Settings
	s.Name, s.BaseURL = cmp.Or(s.Name, DefaultName), cmp.Or(s.BaseURL, BaseURL)
	if known, ok := catalogue[s.Name]; ok {
		s.Prices, s.ReasoningEffort = cmp.Or(s.Prices, &known.prices), cmp.Or(s.ReasoningEffort, known.effort)
	}
	client := &remote.Client{
		Gate:    cmp.Or(c.Gate, remote.Gates{}.New("model", PerSecond)),
		BaseURL: s.BaseURL,
		Secrets: []string{c.Key},
		KeyHint: cmp.Or(s.KeyEnv, "OPENAI_API_KEY"),
		Timeout: time.Minute,
	}
	client.Classify = func(r *remote.Reply) error { return classify(client, r) }
	if c.Key != "" {
		client.Header = http.Header{"Authorization": {"Bearer " + c.Key}}
	}
	// The services are built alone: openai.NewClient would link in every other one, and send the environment's key to any server.
	options := []option.RequestOption{option.WithBaseURL(s.BaseURL), option.WithHTTPClient(client), option.WithMaxRetries(0)}
	return &Client{
		settings: s, http: client, places: make(remote.Places, cmp.Or(s.Concurrency, defaultConcurrency)),
		chat: openai.NewChatCompletionService(options...), embeddings: openai.NewEmbeddingService(options...),
	}
}

// Name implements enrich.Model.
func (c *Client) Name() string { return c.settings.Name }

// Priced reports whether the model's prices are known.
func (c *Client) Priced() bool { return c.settings.Prices != nil }

// Check asks the server for the model, which is free.
func (c *Client) Check(ctx context.Context) error {
	return c.http.JSON(ctx, http.MethodGet, "/models/"+url.PathEscape(c.settings.Name), nil, nil)
}

// Turn implements enrich.Model.
func (c *Client) Turn(ctx context.Context) (context.Context, error) {
	return c.places.Turn(ctx, c.http.Gate)
}

// Most implements enrich.Model. No token is shorter than a byte.
func (c *Client) Most(p enrich.Prompt) enrich.Cost {
	const framing = 64
	return c.cost(usage{PromptTokens: len(p.Instructions) + len(p.Data) + len(p.Schema) + framing, CompletionTokens: c.maxTokens(p.MaxTokens)})
}

func (c *Client) maxTokens(wanted int) int {
	if c.settings.ReasoningEffort != "none" {
		wanted += reasoningRoom
	}
	return cmp.Or(c.settings.MaxTokens, wanted)
}
