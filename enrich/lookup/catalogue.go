package lookup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/lead"
)

const (
	maxPicks   = 3
	maxSummary = 300
	// maxIndex bounds the titles and summaries that the small model reads, in bytes.
	maxIndex = 200_000
	// keepIndex saves listing the shelf for every lead of a list.
	keepIndex = time.Minute
)

// Shelf holds documents, such as case studies or chapters. Calls may be concurrent.
type Shelf interface {
	// List returns every document without its content.
	List(ctx context.Context) ([]Entry, error)
	// Fetch returns documents by the IDs that List gave. It leaves out those that have gone since.
	Fetch(ctx context.Context, ids []string) (map[string]Item, error)
}

// Entry is all that the small model learns of a document.
type Entry struct {
	ID, Title, Summary string
}

// Catalogue is a Source that lets a small model pick from a shelf's index, and fetches only what it picked.
type Catalogue struct {
	shelf  Shelf
	picker enrich.Model
	terms  Terms

	// lock is a channel, so that waiting for it can be given up.
	lock     chan struct{}
	entries  []Entry
	listedAt time.Time
}

// NewCatalogue returns a catalogue of a shelf.
func NewCatalogue(shelf Shelf, picker enrich.Model) *Catalogue {
	largest := choice{questions: []Question{{Text: strings.Repeat("?", 4*MaxQuestionLength+maxIndex)}}}
	return &Catalogue{shelf: shelf, picker: picker, lock: make(chan struct{}, 1), terms: Terms{
		Account:     enrich.Account{Vendor: "model", Step: "pick"},
		Description: "Finds the seller's own documents, such as case studies and playbooks, that answer each question.",
		PerCall:     MaxQuestions,
		Most:        enrich.Cost{USD: picker.Most(largest.prompt()).USD},
		Keep:        KeepOwn,
	}}
}

// Terms implements Source.
func (c *Catalogue) Terms() Terms { return c.terms }

// Turn implements Source.
func (c *Catalogue) Turn(ctx context.Context) (context.Context, error) { return c.picker.Turn(ctx) }

// Check lists the shelf.
func (c *Catalogue) Check(ctx context.Context) error {
	_, err := c.index(ctx)
	return err
}

// Search implements Source, with one call of the model and one fetch for all the questions.
func (c *Catalogue) Search(ctx context.Context, questions []Question) (map[Question][]Item, enrich.Cost, error) {
	entries, err := c.index(ctx)
	if err != nil {
		return nil, enrich.Cost{}, err
	}
	picked, cost, err := choice{entries: entries, questions: questions, most: maxPicks}.make(ctx, c.picker)
	ids := slices.Compact(slices.Sorted(slices.Values(slices.Concat(picked...))))
	if len(ids) == 0 {
		return nil, cost, err
	}
	documents, err := c.shelf.Fetch(ctx, ids)
	if err != nil {
		return nil, cost, err
	}
	found := map[Question][]Item{}
	for i, q := range questions {
		for _, id := range picked[i] {
			found[q] = append(found[q], documents[id])
		}
	}
	return found, cost, nil
}

func (c *Catalogue) index(ctx context.Context) ([]Entry, error) {
	select {
	case c.lock <- struct{}{}:
		defer func() { <-c.lock }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if time.Since(c.listedAt) < keepIndex {
		return c.entries, nil
	}
	entries, err := c.shelf.List(remote.Live(ctx)) // a demo request may be waiting for the lock
	if err != nil {
		return nil, err
	}
	for i, e := range entries {
		entries[i].Title, entries[i].Summary = lead.Clip(e.Title, maxTitle), lead.Clip(e.Summary, maxSummary)
	}
	switch size := len(choice{entries: entries}.prompt().Data); {
	case len(entries) == 0:
		return nil, errors.New("the catalogue holds no document")
	case size > maxIndex:
		return nil, fmt.Errorf("the catalogue's titles and summaries take %d KB, and the limit is %d KB; split it into several lookups", size/1000, maxIndex/1000)
	}
	c.entries, c.listedAt = entries, time.Now()
	return entries, nil
}
