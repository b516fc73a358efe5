package fake

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

// Model is an OpenAI server that answers with the first value that a schema allows.
type Model struct {
	*Vendor

	prompts []string
}

type jsonSchema struct {
	Type       string
	Enum       []string
	Required   []string
	Properties map[string]jsonSchema
	Items      *jsonSchema
	Additional *bool `json:"additionalProperties"`
}

// NewModel starts a model server.
func NewModel() *Model {
	m := &Model{Vendor: NewVendor()}
	Handle(m.Vendor, "GET /models/{id}", func(r *http.Request, _ struct{}) Reply {
		if refusal, ok := Bearer(r); !ok {
			return refusal
		}
		return Reply{Body: Object{"id": r.PathValue("id")}}
	})
	type request struct {
		Messages []struct{ Content string }
		Format   struct {
			Schema struct{ Schema jsonSchema } `json:"json_schema"`
		} `json:"response_format"`
	}
	Handle(m.Vendor, "POST /chat/completions", func(r *http.Request, in request) Reply {
		if refusal, ok := Bearer(r); !ok {
			return refusal
		}
		var prompt strings.Builder
		for _, message := range in.Messages {
			prompt.WriteString(message.Content + "\n")
		}
		m.prompts = append(m.prompts, prompt.String())
		schema := in.Format.Schema.Schema
		if !schema.strict() {
			return Reply{Status: http.StatusBadRequest, Body: Object{"error": Object{"message": "The schema is not strict."}}}
		}
		if schema.Type == "" {
			return Completion("A scripted sentence.", "stop")
		}
		text, _ := json.Marshal(schema.example())
		return Completion(string(text), "stop")
	})
	return m
}

// Completion is a chat reply, for scripts.
func Completion(content, finishReason string) Reply {
	return Reply{Status: http.StatusOK, Body: Object{
		"choices": []Object{{"finish_reason": finishReason, "message": Object{"role": "assistant", "content": content, "refusal": nil}}},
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
