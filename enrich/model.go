package enrich

import (
	"context"
	"encoding/json"
	"errors"
)

// Model is a language model that answers in a given JSON shape. Calls may be concurrent.
type Model interface {
	Name() string
	// Turn waits until the model can take the next call of Complete.
	// The caller ends ctx when it is done, which frees its place.
	Turn(ctx context.Context) (context.Context, error)
	// Most returns the highest that a prompt can cost.
	Most(prompt Prompt) Cost
	// Complete returns the reply's text. A refusal or a cut-off reply is ErrBadReply, and still has a cost.
	Complete(ctx context.Context, prompt Prompt) (string, Cost, error)
}

// ErrBadReply means that the model answered, but not with anything usable.
var ErrBadReply = errors.New("the model gave no usable reply")

// Prompt keeps our instructions apart from the data, which may come from strangers.
type Prompt struct {
	Instructions string
	Data         string
	// Schema is the strict JSON schema of the reply. Without one the reply is prose.
	Schema json.RawMessage
	// MaxTokens caps the reply, unless the model's settings give another cap.
	MaxTokens int
}
