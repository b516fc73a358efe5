package model

import (
	"cmp"

	"github.com/leadline/leadline/enrich"
)

// Prices are in US dollars per million tokens. Cached defaults to Input.
type Prices struct {
	Input  float64 `yaml:"input"`
	Cached float64 `yaml:"cached"`
	Output float64 `yaml:"output"`
}

// catalogue holds OpenAI's list prices of late 2026.
var catalogue = map[string]struct {
	prices Prices
	effort string
}{
	"gpt-6-luna":             {Prices{0.10, 0.01, 0.50}, "none"},
	"gpt-5.6-luna":           {Prices{0.20, 0.02, 1.20}, "none"},
	"gpt-5.4-mini":           {Prices{0.75, 0.075, 4.50}, "none"},
	"gpt-5.4-nano":           {Prices{0.20, 0.02, 1.25}, "none"},
	"gpt-5.1":                {Prices{1.25, 0.125, 10}, "none"},
	"text-embedding-3-small": {prices: Prices{Input: 0.02}},
	"text-embedding-3-large": {prices: Prices{Input: 0.13}},
}

type usage struct {
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
	Details          struct {
		Cached  int `json:"cached_tokens"`
		Written int `json:"cache_write_tokens"`
	} `json:"prompt_tokens_details"`
}

func (c *Client) cost(u usage) enrich.Cost {
	const writeSurcharge = 0.25
	cost := enrich.Cost{Calls: 1, InputTokens: u.PromptTokens, OutputTokens: u.CompletionTokens}
	if p := c.settings.Prices; p != nil {
		input := float64(u.PromptTokens-u.Details.Cached) + writeSurcharge*float64(u.Details.Written)
		cost.USD = (input*p.Input + float64(u.Details.Cached)*cmp.Or(p.Cached, p.Input) + float64(u.CompletionTokens)*p.Output) / 1e6
	}
	return cost
}
