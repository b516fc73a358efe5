package model

import (
	"context"
	"fmt"

	"github.com/leadline/leadline/enrich"
)

type tool struct {
	Type     string `json:"type"`
	Function struct {
		Name        string `json:"name"`
		Description string `json:"description"`
		Strict      bool   `json:"strict"`
		Parameters  any    `json:"parameters"`
	} `json:"function"`
}

type toolCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

// Converse implements enrich.ToolUser.
func (c *Client) Converse(ctx context.Context, talk enrich.Conversation) (enrich.Move, enrich.Cost, error) {
	r := c.request(talk.Prompt)
	r.ToolChoice, r.ParallelToolCalls = string(talk.Choice), new(false)
	for _, offered := range talk.Tools {
		t := tool{Type: "function"}
		t.Function.Name, t.Function.Description, t.Function.Strict, t.Function.Parameters = offered.Name, offered.Description, true, offered.Parameters
		r.Tools = append(r.Tools, t)
	}
	for _, made := range talk.Calls {
		call := toolCall{ID: made.ID, Type: "function"}
		call.Function.Name, call.Function.Arguments = made.Name, made.Arguments
		r.Messages = append(r.Messages, message{Role: "assistant", ToolCalls: []toolCall{call}}, message{Role: "tool", Content: made.Result, ToolCallID: made.ID})
	}
	message, cost, err := c.send(ctx, r)
	switch {
	case err != nil:
		return enrich.Move{}, cost, err
	case len(message.ToolCalls) > 0 && talk.Choice != enrich.NoCall:
		call := message.ToolCalls[0]
		return enrich.Move{Call: &enrich.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments}}, cost, nil
	case talk.Choice == enrich.MustCall: // not every server enforces the choice
		return enrich.Move{}, cost, fmt.Errorf("%w: it did not call the tool", enrich.ErrBadReply)
	case message.Content == "":
		return enrich.Move{}, cost, fmt.Errorf("%w: it was empty", enrich.ErrBadReply)
	}
	return enrich.Move{Text: message.Content}, cost, nil
}
