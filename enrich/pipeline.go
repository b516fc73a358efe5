// Package enrich is the one pipeline that every lead passes through: company
// facts, then a model's summary and answers, then the score. It knows no queue,
// database or server, so any Go program can call it.
package enrich

import (
	"context"
	"fmt"
	"time"

	"github.com/leadline/leadline/enrich/score"
	"github.com/leadline/leadline/lead"
)

// Pipeline enriches leads. Only Rubric is required. It is safe for concurrent use.
type Pipeline struct {
	// Providers are tried in order; the next is asked on a miss.
	Providers []Provider
	// Model writes summaries and answers the rubric's questions. Without one the rules score alone.
	Model  Model
	Rubric *score.Rubric
	// Profile tells the model what the user sells.
	Profile string
	// FreeMail adds to the built-in list of personal mail domains.
	FreeMail []string
	// KeepFacts and KeepMisses say how long a provider's answer is reused. Thin facts count as a miss.
	KeepFacts, KeepMisses time.Duration
}

// Options vary a single call of Enrich.
type Options struct {
	// Cache holds paid replies between calls. Without one, nothing is remembered.
	Cache Cache
	// FreshSince makes company facts from before this time stale.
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
	for i, l := range leads {
		results[i].Record = lead.Record{Lead: l, Domain: p.Domain(l)}
	}
	if opts.Cache == nil {
		opts.Cache = &MemoryCache{}
	}
	p.findCompanies(ctx, results, opts)
	p.score(ctx, results, opts.Cache)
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
			r.Notes = append(r.Notes, fmt.Sprintf("headcount disputed and not scored: the lead says %s, %s says %d",
				lead.Clip(r.Lead.CompanySize, 30), r.Company.Source, r.Company.Employees))
			facts.Company.Employees = 0
		}
		r.Score = p.Rubric.Score(&facts, answers)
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
