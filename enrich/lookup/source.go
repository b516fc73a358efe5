package lookup

import (
	"context"
	"time"

	"github.com/leadline/leadline/enrich"
)

// Source finds what answers a question. Calls may be concurrent.
type Source interface {
	Terms() Terms
	// Turn waits until the paid vendor's rate limit allows the next call of Search.
	Turn(ctx context.Context) (context.Context, error)
	// Search answers up to Terms.PerCall questions. Finding nothing is an answer.
	// With an error, only the questions in the map have been answered.
	Search(ctx context.Context, questions []Question) (map[Question][]Item, enrich.Cost, error)
}

// Terms describe what a source holds, how it is called and what it charges.
type Terms struct {
	enrich.Account
	Description string
	PerCall     int
	// Most is the highest that one question can cost.
	Most enrich.Cost
	// Keep is how long a brief reuses a result.
	Keep time.Duration
	// Public is set for the open web, where one name can mean several companies.
	Public bool
}

// KeepOwn is the Keep of the user's own material, short so that their edits soon show.
const KeepOwn = 24 * time.Hour

// Question is one thing to find out.
type Question struct {
	Text string
	// About, if set, is the domain of the company that the text names.
	// A public source drops what it cannot tie to that domain.
	About string
}

// Item is one piece of what was found.
type Item struct {
	Title   string `json:"title,omitempty"`
	Content string `json:"content"`
}
