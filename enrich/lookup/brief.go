package lookup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/lead"
)

// DefaultWait is the usual Briefer.Wait.
const DefaultWait = 15 * time.Second

// Briefer is an enrich.Briefer: it runs an agenda's lookups, and a large model writes from their results alone.
type Briefer struct {
	Agenda *Agenda
	// Lookups must hold those that the agenda names.
	Lookups Set
	Writer  enrich.Model
	// Profile tells the model what the user sells.
	Profile string
	// Wait is the longest that a demo request waits for its research, and again for its brief.
	Wait time.Duration
}

// Brief implements enrich.Briefer.
func (b *Briefer) Brief(ctx context.Context, cache enrich.Cache, records []*lead.Record) {
	inquiries, errands := map[*lead.Record][]inquiry{}, map[errand][]Question{}
	for _, r := range records {
		if !b.Agenda.covers(r) {
			continue
		}
		inquiries[r] = b.Agenda.inquiries(b.Lookups, r)
		for _, in := range inquiries[r] {
			if !slices.Contains(errands[in.errand], in.Question) {
				errands[in.errand] = append(errands[in.errand], in.Question)
			}
		}
	}
	// Each errand runs once, and each lead goes on as soon as its own are done.
	answers := map[errand]func() []Answer{}
	for e, questions := range errands {
		answers[e] = start(func() []Answer {
			ctx, cancel := b.patience(ctx)
			defer cancel()
			return e.lookup.answer(ctx, cache, e.owner, questions)
		})
	}
	var drafts sync.Map
	var wg sync.WaitGroup
	for r, asked := range inquiries {
		wg.Go(func() {
			d := dossier{owner: company(r)}
			for _, in := range asked {
				answer := answers[in.errand]()[slices.Index(errands[in.errand], in.Question)]
				if used := d.add(in.lookup.Name, answer); used && in.owner == person(r) {
					d.owner = in.owner
				}
			}
			b.write(ctx, cache, &drafts, d, r)
		})
	}
	wg.Wait()
}

// write puts the brief on a record. drafts lets colleagues with the same dossier share one call.
func (b *Briefer) write(ctx context.Context, cache enrich.Cache, drafts *sync.Map, d dossier, r *lead.Record) {
	r.Notes = append(r.Notes, d.failures...)
	if len(d.found) == 0 && !d.unbought {
		if len(d.failures) == 0 {
			r.Notes = append(r.Notes, "no brief: the research found nothing")
		}
		return
	}
	prompt := d.prompt(b.Profile)
	key := d.owner.key("brief", b.Writer.Name(), prompt.Instructions, prompt.Data)
	draft, _ := drafts.LoadOrStore(key, sync.OnceValues(func() (string, error) {
		ctx, cancel := b.patience(ctx)
		defer cancel()
		return modelCall[string]{b.Writer, "brief", prompt, func(ctx context.Context) (string, enrich.Cost, error) {
			text, cost, err := b.Writer.Complete(ctx, prompt)
			if err == nil && text == "" {
				err = fmt.Errorf("%w: it was empty", enrich.ErrBadReply)
			}
			return text, cost, err
		}}.get(ctx, cache, key)
	}))
	text, err := draft.(func() (string, error))()
	if err != nil {
		if !errors.Is(err, enrich.ErrNotBought) {
			r.Notes = append(r.Notes, "no brief: "+cause(err))
		}
		return
	}
	text, dropped := enrich.GroundedLines(text, b.Profile+"\n"+d.plain())
	if r.Brief = lead.Clip(text, maxBrief); dropped {
		r.Notes = append(r.Notes, "part of the brief was dropped: it claimed more than the research says")
	}
}

// patience bounds a demo request's step. A list's steps may queue for a rate limit as long as they need.
func (b *Briefer) patience(ctx context.Context) (context.Context, context.CancelFunc) {
	if remote.IsLive(ctx) {
		return context.WithTimeout(ctx, cmp.Or(b.Wait, DefaultWait))
	}
	return ctx, func() {}
}

// start runs f in the background, and returns a function that waits for its result.
func start[T any](f func() T) func() T {
	result := sync.OnceValue(f)
	go result()
	return result
}
