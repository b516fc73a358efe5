package lookup

import (
	"cmp"
	"fmt"

	"github.com/leadline/leadline/enrich"
)

// Arguments are what a model passes to a lookup's tool.
type Arguments struct {
	Questions []string `json:"questions"`
}

var argumentsSchema = fmt.Appendf(nil, `{"type":"object","additionalProperties":false,"required":["questions"],"properties":{"questions":`+
	`{"type":"array","minItems":1,"maxItems":%d,"items":{"type":"string"},"description":"Every question at once. Each must make sense alone."}}}`, MaxQuestions)

// Definition is a tool in the form that the "tools" of OpenAI's chat API take.
type Definition struct {
	Type     string      `json:"type"`
	Function enrich.Tool `json:"function"`
}

// Tools describes every lookup to an outside agent, in order of name.
func (s Set) Tools() []Definition {
	tools := []Definition{}
	for _, name := range s.names() {
		tools = append(tools, Definition{Type: "function", Function: s[name].tool()})
	}
	return tools
}

func (l *Lookup) tool() enrich.Tool {
	return enrich.Tool{Name: l.Name, Description: cmp.Or(l.Description, l.Source.Terms().Description), Parameters: argumentsSchema}
}
