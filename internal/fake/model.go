package fake

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

// Model is an OpenAI server that answers with the first value that a schema allows,
// and calls the first tool on offer. It has no model whose name starts with "ghost".
type Model struct {
	*Vendor

	prompts, names []string
}

type jsonSchema struct {
	Type       string
	Enum       []string
	Required   []string
	Properties map[string]jsonSchema
	Minimum    int
	Items      *jsonSchema
	Additional *bool `json:"additionalProperties"`
}

// NewModel starts a model server.
func NewModel() *Model {
	m := &Model{Vendor: NewVendor()}
	Handle(m.Vendor, "GET /models/{id}", authorised(func(r *http.Request, _ struct{}) Reply {
		return Reply{Body: Object{"id": r.PathValue("id")}}
	}))
	Handle(m.Vendor, "POST /chat/completions", authorised(m.chat))
	Handle(m.Vendor, "POST /embeddings", authorised(m.embed))
	return m
}

// authorised puts Bearer before a handler.
func authorised[In any](handler func(*http.Request, In) Reply) func(*http.Request, In) Reply {
	return func(r *http.Request, in In) Reply {
		if refusal, ok := Bearer(r); !ok {
			return refusal
		}
		return handler(r, in)
	}
}

type chatRequest struct {
	Model    string
	Messages []struct {
		Content    string
		ToolCallID string                `json:"tool_call_id"`
		ToolCalls  []struct{ ID string } `json:"tool_calls"`
	}
	Format struct {
		Schema struct{ Schema jsonSchema } `json:"json_schema"`
	} `json:"response_format"`
	Tools []struct {
		Function struct {
			Name       string
			Parameters jsonSchema
		}
	}
	ToolChoice string `json:"tool_choice"`
}

func (m *Model) chat(_ *http.Request, in chatRequest) Reply {
	if strings.HasPrefix(in.Model, "ghost") {
		return modelError(http.StatusNotFound, "The model does not exist.")
	}
	var prompt strings.Builder
	for i, message := range in.Messages {
		if id := message.ToolCallID; id != "" && (i == 0 || !slices.Contains(in.Messages[i-1].ToolCalls, struct{ ID string }{id})) {
			return modelError(http.StatusBadRequest, "A tool message must answer a tool call.")
		}
		prompt.WriteString(message.Content + "\n")
	}
	m.prompts, m.names = append(m.prompts, prompt.String()), append(m.names, in.Model)
	schema, callsTool := in.Format.Schema.Schema, len(in.Tools) > 0 && in.ToolChoice != "none"
	if callsTool {
		schema = in.Tools[0].Function.Parameters
	}
	if !schema.strict() {
		return modelError(http.StatusBadRequest, "The schema is not strict.")
	}
	if schema.Type == "" {
		return Completion("A scripted sentence.", "stop")
	}
	text, _ := json.Marshal(schema.example())
	if callsTool {
		return ToolCall(in.Tools[0].Function.Name, string(text))
	}
	return Completion(string(text), "stop")
}

type embeddingRequest struct {
	Model string
	Input []string
}

// embed answers in reverse order. A text with "ghost" in it gets a vector that is far from everything.
func (m *Model) embed(_ *http.Request, in embeddingRequest) Reply {
	if slices.Contains(in.Input, "") {
		return modelError(http.StatusBadRequest, "An input is empty.")
	}
	m.prompts, m.names = append(m.prompts, strings.Join(in.Input, "\n")), append(m.names, in.Model)
	var data []Object
	for i, text := range slices.Backward(in.Input) {
		vector := []float64{1, 0}
		if strings.Contains(text, "ghost") {
			slices.Reverse(vector)
		}
		data = append(data, Object{"index": i, "embedding": vector})
	}
	return Reply{Body: Object{"data": data, "usage": Object{"prompt_tokens": 10}}}
}

func modelError(status int, message string) Reply {
	return Reply{Status: status, Body: Object{"error": Object{"message": message}}}
}

// ToolCall is a chat reply that calls a tool.
func ToolCall(name, arguments string) Reply {
	call := Object{"id": "call-" + name, "type": "function", "function": Object{"name": name, "arguments": arguments}}
	return chatReply(Object{"role": "assistant", "content": nil, "tool_calls": []Object{call}}, "tool_calls")
}

// Completion is a chat reply, for scripts.
func Completion(content, finishReason string) Reply {
	return chatReply(Object{"role": "assistant", "content": content, "refusal": nil}, finishReason)
}

func chatReply(message Object, finishReason string) Reply {
	return Reply{Status: http.StatusOK, Body: Object{
		"choices": []Object{{"finish_reason": finishReason, "message": message}},
		"usage":   Object{"prompt_tokens": 300, "completion_tokens": 40},
	}}
}

func (s jsonSchema) strict() bool {
	for name, property := range s.Properties {
		if !slices.Contains(s.Required, name) || !property.strict() {
			return false
		}
	}
	return s.Type != "object" || s.Additional != nil && !*s.Additional
}

func (s jsonSchema) example() any {
	switch {
	case len(s.Enum) > 0:
		return s.Enum[0]
	case s.Type == "integer":
		return s.Minimum
	case s.Items != nil:
		return []any{s.Items.example()}
	case s.Type == "object":
		object := Object{}
		for name, property := range s.Properties {
			object[name] = property.example()
		}
		return object
	}
	return "A scripted sentence."
}

// Prompts returns the text of every request that was answered.
func (m *Model) Prompts() (prompts []string) {
	m.Locked(func() { prompts = slices.Clone(m.prompts) })
	return prompts
}

// PromptsTo returns the prompts that one model got.
func (m *Model) PromptsTo(name string) (prompts []string) {
	m.Locked(func() {
		for i, prompt := range m.prompts {
			if m.names[i] == name {
				prompts = append(prompts, prompt)
			}
		}
	})
	return prompts
}
