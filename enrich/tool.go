package enrich

import (
	"context"
	"encoding/json"
)

// ToolUser is a Model that can call tools.
type ToolUser interface {
	Model
	// Converse returns the model's next move. Its errors are those of Complete.
	Converse(ctx context.Context, c Conversation) (Move, Cost, error)
}

// Tool is a function that a model may call. Parameters is a strict JSON schema.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// ToolCall is a model's request for a tool, and later what the tool returned.
type ToolCall struct {
	ID, Name, Arguments string
	Result              string
}

// ToolChoice says whether a model's next move is a call.
type ToolChoice string

// The values are those of the chat API.
const (
	MayCall  ToolChoice = "auto"
	MustCall ToolChoice = "required"
	NoCall   ToolChoice = "none"
)

// Conversation is a prompt with the tools on offer and the calls made so far.
type Conversation struct {
	Prompt Prompt
	Tools  []Tool
	Calls  []ToolCall
	Choice ToolChoice
}

// Flat returns a prompt of the conversation's size, for Model.Most.
func (c Conversation) Flat() Prompt {
	c.Prompt.Data += encode(c.Tools) + encode(c.Calls)
	return c.Prompt
}

// Move is a call of one tool, or else the answer.
type Move struct {
	Call *ToolCall
	Text string
}
