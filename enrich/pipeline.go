// Package enrich is the one pipeline that every lead passes through: company
// facts, then the person's, then a model's summary and answers, then the score.
// It knows no queue, database or server, so any Go program can call it.
package enrich

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/leadline/leadline/enrich/score"
	"github.com/leadline/leadline/lead"
	"github.com/leadline/leadline/rule"
)

// Pipeline enriches leads. Only Rubric is required. It is safe for concurrent use.
type Pipeline struct {
	// Providers are tried in order; the next is asked on a miss, or when the facts are thin.
	Providers []Provider
	// People, if set, is asked about leads that lack a title or a company, and for which PeopleWhen holds.
	People     People
	PeopleWhen *rule.Condition
	// Model writes summaries and answers the rubric's questions. Without one the rules score alone.
	Model  Model
	Rubric *score.Rubric
	// Briefer, if set, adds research to the leads that deserve it.
	Briefer Briefer
	// Profile tells the model what the user sells.
	Profile string
	// FreeMail adds to the built-in list of personal mail domains.
	FreeMail []string
	// KeepFacts and KeepMisses say how long a provider's answer is reused. Thin facts count as a miss.
	KeepFacts, KeepMisses time.Duration
}

// Briefer is the last step.
type Briefer interface {
	// Brief sets Brief on the records that it chooses. A failure becomes a note, and never holds a lead back.
	Brief(ctx context.Context, cache Cache, records []*lead.Record)
}

// Options vary a single call of Enrich.
type Options struct {
	// Cache holds paid replies between calls. Without one, nothing is remembered.
	Cache Cache
	// FreshSince makes providers' answers from before this time stale.
	FreshSince time.Time
}

// Result is the outcome for one lead. Err is a fault, and then Record is incomplete.
type Result struct {
	Record lead.Record
	Err    error
}

// Enrich returns one result per lead, in order. Colleagues share one look-up and one model call.
func (p *Pipeline) Enrich(ctx context.Context, leads []lead.Lead, opts Options) []Result {
	results := make([]Result, len(leads))
	all := make([]*Result, len(leads))
	for i, l := range leads {
		results[i].Record, all[i] = lead.Record{Lead: l, Domain: p.Domain(l)}, &results[i]
	}
	if opts.Cache == nil {
		opts.Cache = &MemoryCache{}
	}
	p.findCompanies(ctx, all, opts)
	if p.People != nil {
		p.findPeople(ctx, all, opts)
	}
	p.score(ctx, results, opts.Cache)
	if p.Briefer != nil {
		p.brief(ctx, results, opts.Cache)
	}
	return results
}

func (p *Pipeline) brief(ctx context.Context, results []Result, cache Cache) {
	var records []*lead.Record
	for i, r := range results {
		// A dry run also prices the research for leads that it cannot score yet.
		if r.Err == nil || errors.Is(r.Err, ErrNotBought) {
			records = append(records, &results[i].Record)
		}
	}
	p.Briefer.Brief(ctx, cache, records)
	for i := range results {
		// A shutdown is not a failed brief: the lead goes round again, on what is cached.
		results[i].Err = cmp.Or(results[i].Err, ctx.Err())
	}
}

// Rescore applies the rubric to stored records. It asks no provider, and asks the model only what is new.
func (p *Pipeline) Rescore(ctx context.Context, records []lead.Record, cache Cache) []Result {
	results := make([]Result, len(records))
	for i, r := range records {
		r.Score, r.Summary, r.SummarySource = lead.Score{}, "", ""
		results[i].Record = r
	}
	p.score(ctx, results, cache)
	return results
}

func (p *Pipeline) score(ctx context.Context, results []Result, cache Cache) {
	opinions := p.consult(ctx, results, cache)
	for i := range results {
		r := &results[i].Record
		if results[i].Err != nil {
			continue
		}
		r.Seniority = Seniority(r.Lead.Title)
		if r.Company.Description != "" {
			r.Summary, r.SummarySource = lead.Clip(r.Company.Description, maxSummary), r.Company.Source
		}
		answers, err := opinions.apply(r)
		if results[i].Err = err; err != nil {
			continue
		}
		facts := *r
		if disputed(r) {
			r.Score.Notes = append(r.Score.Notes, fmt.Sprintf("headcount disputed and not scored: the lead says %s, %s says %d",
				lead.Clip(r.Lead.CompanySize, 30), r.Company.Source, r.Company.Employees))
			facts.Company.Employees = 0
		}
		notes := r.Score.Notes
		r.Score = p.Rubric.Score(&facts, answers)
		r.Score.Notes = notes
	}
}

// disputed reports whether the lead's own headcount and the provider's differ by more than a factor of two.
func disputed(r *lead.Record) bool {
	if r.Lead.CompanySize == "" || r.Company.Employees == 0 {
		return false
	}
	low, high, ok := lead.Headcount(r.Lead.CompanySize)
	return ok && (2*r.Company.Employees < low || r.Company.Employees/2 > high)
}
