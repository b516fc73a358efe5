package model

import (
	"context"
	"fmt"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/shared"

	"github.com/leadline/leadline/enrich"
)

type toolCall struct {
	ID       string `json:"id"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

// Converse implements enrich.ToolUser.
func (c *Client) Converse(ctx context.Context, talk enrich.Conversation) (enrich.Move, enrich.Cost, error) {
	params := c.params(talk.Prompt)
	params.ToolChoice.OfAuto, params.ParallelToolCalls = openai.String(string(talk.Choice)), openai.Bool(false)
	for _, tool := range talk.Tools {
		function := shared.FunctionDefinitionParam{Name: tool.Name, Description: openai.String(tool.Description), Strict: openai.Bool(true)}
		function.SetExtraFields(map[string]any{"parameters": tool.Parameters}) // the SDK's own field is a map, which would reorder the schema
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(function))
	}
	for _, call := range talk.Calls {
		params.Messages = append(params.Messages, asked(call), openai.ToolMessage(call.Result, call.ID))
	}
	message, cost, err := c.send(ctx, params)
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

// asked is the model's own message in which it made a call.
func asked(call enrich.ToolCall) openai.ChatCompletionMessageParamUnion {
	function := openai.ChatCompletionMessageFunctionToolCallFunctionParam{Name: call.Name, Arguments: call.Arguments}
	return openai.ChatCompletionMessageParamUnion{OfAssistant: &openai.ChatCompletionAssistantMessageParam{
		ToolCalls: []openai.ChatCompletionMessageToolCallUnionParam{{OfFunction: &openai.ChatCompletionMessageFunctionToolCallParam{ID: call.ID, Function: function}}},
	}}
}
