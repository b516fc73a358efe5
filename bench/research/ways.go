package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/enrich/lookup"
	"github.com/leadline/leadline/internal/fake"
)

// Every script knows at once that chapter 7 holds the answer, which is the raw agent's best case.
const (
	question     = "What does chapter 7 teach?"
	instructions = "Answer the user briefly, only from the chapters. If they do not hold the answer, say that you do not know."
)

// way is one way to answer, with the replies of its models.
type way struct {
	name         string
	large, small []fake.Reply
	answer       func(context.Context, kit) error
}

type kit struct {
	shelf        lookup.Shelf
	large, small enrich.ToolUser
}

func ways() []way {
	answer := fake.Completion("A scripted answer.", "stop")
	return []way{
		{name: "Everything in the prompt", answer: everything, large: []fake.Reply{answer}},
		{name: "Agent with raw tools", answer: agent, large: []fake.Reply{
			fake.ToolCall("list", `{}`), fake.ToolCall("get", `{"id":"rec00000000000007"}`), answer,
		}},
		{
			name: "leadline ask", answer: ours,
			large: []fake.Reply{fake.ToolCall("playbook", fmt.Sprintf(`{"questions":[%q]}`, question)), answer},
			small: []fake.Reply{fake.Completion(`{"q1":[7]}`, "stop")},
		},
	}
}

func everything(ctx context.Context, k kit) error {
	entries, err := k.shelf.List(ctx)
	if err != nil {
		return err
	}
	var ids []string
	for _, e := range entries {
		ids = append(ids, e.ID)
	}
	chapters, err := asJSON(k.shelf.Fetch(ctx, ids))
	if err == nil {
		_, _, err = k.large.Complete(ctx, enrich.Prompt{Instructions: instructions + "\n" + chapters, Data: question, MaxTokens: 800})
	}
	return err
}

// agent lets the large model drive. Its tools are frugal: list sends no content, and get no other field.
func agent(ctx context.Context, k kit) error {
	talk := enrich.Conversation{
		Prompt: enrich.Prompt{Instructions: instructions, Data: question, MaxTokens: 800},
		Choice: enrich.MayCall,
		Tools: []enrich.Tool{
			{Name: "list", Description: "Lists the chapters.", Parameters: []byte(`{"type":"object","additionalProperties":false,"required":[],"properties":{}}`)},
			{Name: "get", Description: "Gets a chapter.", Parameters: []byte(
				`{"type":"object","additionalProperties":false,"required":["id"],"properties":{"id":{"type":"string"}}}`)},
		},
	}
	for {
		move, _, err := k.large.Converse(ctx, talk)
		if err != nil || move.Call == nil {
			return err
		}
		if move.Call.Result, err = rawTool(ctx, k.shelf, *move.Call); err != nil {
			return err
		}
		talk.Calls = append(talk.Calls, *move.Call)
	}
}

func rawTool(ctx context.Context, shelf lookup.Shelf, call enrich.ToolCall) (string, error) {
	if call.Name == "list" {
		return asJSON(shelf.List(ctx))
	}
	var args struct{ ID string }
	if err := json.Unmarshal([]byte(call.Arguments), &args); err != nil {
		return "", err
	}
	return asJSON(shelf.Fetch(ctx, []string{args.ID}))
}

func ours(ctx context.Context, k kit) error {
	playbook := &lookup.Lookup{Name: "playbook", Source: lookup.NewCatalogue(k.shelf, k.small)}
	_, err := lookup.Asker{Lookups: lookup.Set{playbook.Name: playbook}, Writer: k.large}.Ask(ctx, &enrich.MemoryCache{}, question)
	return err
}

func asJSON[T any](value T, err error) (string, error) {
	if err != nil {
		return "", err
	}
	data, err := json.Marshal(value)
	return string(data), err
}
