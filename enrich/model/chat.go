package model

import (
	"context"
	"fmt"

	"github.com/goccy/go-json"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/fault"
)

// request and completion hold the few fields that we use. Encoding the SDK's own types
// for them takes several times as long, and a list makes thousands of these calls.
type request struct {
	Model               string    `json:"model"`
	Messages            []message `json:"messages"`
	ReasoningEffort     string    `json:"reasoning_effort,omitempty"`
	MaxTokens           int       `json:"max_tokens,omitempty"`
	MaxCompletionTokens int       `json:"max_completion_tokens,omitempty"`
	ResponseFormat      *format   `json:"response_format,omitempty"`
	Tools               []tool    `json:"tools,omitempty"`
	ToolChoice          string    `json:"tool_choice,omitempty"`
	ParallelToolCalls   *bool     `json:"parallel_tool_calls,omitempty"`
}

type format struct {
	Type   string `json:"type"`
	Schema schema `json:"json_schema"`
}

type schema struct {
	Name   string          `json:"name"`
	Strict bool            `json:"strict"`
	Schema json.RawMessage `json:"schema"`
}

type message struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	Refusal    string     `json:"refusal,omitempty"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

type completion struct {
	Choices []struct {
		FinishReason string  `json:"finish_reason"`
		Message      message `json:"message"`
	} `json:"choices"`
	Usage usage `json:"usage"`
}

// Complete implements enrich.Model.
func (c *Client) Complete(ctx context.Context, p enrich.Prompt) (string, enrich.Cost, error) {
	r := c.request(p)
	if p.Schema != nil {
		r.ResponseFormat = &format{Type: "json_schema", Schema: schema{Name: "reply", Strict: true, Schema: p.Schema}}
	}
	message, cost, err := c.send(ctx, r)
	return message.Content, cost, err
}

func (c *Client) request(p enrich.Prompt) *request {
	r := &request{
		Model: c.settings.Name, ReasoningEffort: c.settings.ReasoningEffort,
		Messages: []message{{Role: "system", Content: p.Instructions}, {Role: "user", Content: p.Data}},
	}
	if c.settings.MaxTokensField == "max_tokens" {
		r.MaxTokens = c.maxTokens(p.MaxTokens)
	} else {
		r.MaxCompletionTokens = c.maxTokens(p.MaxTokens)
	}
	return r
}

func (c *Client) send(ctx context.Context, r *request) (message, enrich.Cost, error) {
	var answer []byte
	body, err := json.Marshal(r)
	if err == nil {
		_, err = c.chat.New(ctx, openai.ChatCompletionNewParams{}, option.WithRequestBody("application/json", body), option.WithResponseBodyInto(&answer))
	}
	if err != nil {
		return message{}, enrich.Cost{}, err
	}
	var reply completion
	if err := json.Unmarshal(answer, &reply); err != nil {
		return message{}, enrich.Cost{}, fault.TryAgain("%s sent a reply that could not be read: %w", c.settings.Name, err)
	}
	cost := c.cost(reply.Usage)
	if len(reply.Choices) == 0 {
		return message{}, cost, fmt.Errorf("%w: it was empty", enrich.ErrBadReply)
	}
	switch choice := reply.Choices[0]; {
	case choice.Message.Refusal != "" || choice.FinishReason == "content_filter":
		return message{}, cost, fmt.Errorf("%w: it refused", enrich.ErrBadReply)
	case choice.FinishReason == "length":
		return message{}, cost, fmt.Errorf("%w: it was cut off", enrich.ErrBadReply)
	default:
		return choice.Message, cost, nil
	}
}
