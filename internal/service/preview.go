package service

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/internal/intake"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/lead"
	"github.com/leadline/leadline/worker"
)

const (
	// AskAbove is the number of credits above which a person is asked before a run.
	AskAbove = 100
	// sampleSize bounds the leads that a preview looks up at each destination.
	sampleSize = 1000
)

// Preview is what importing a file would do. The six counts after Rows add up to it.
type Preview struct {
	Columns []intake.Column `json:"columns"`
	Notes   []string        `json:"notes,omitempty"`

	Rows int `json:"rows"`
	// New people are not in the ledger yet, and Known ones are.
	New        int `json:"new"`
	Known      int `json:"known"`
	Duplicates int `json:"duplicates"`
	Rejected   int `json:"rejected"`
	Excluded   int `json:"excluded"`
	Forgotten  int `json:"forgotten"`

	Outlay

	// Sample is how many leads, evenly spread, the figures in Stores are about. It is 0 when they are about all.
	Sample int            `json:"sample,omitempty"`
	Stores []StorePreview `json:"stores"`

	sample []enrich.Result
}

// Preview returns what Import would cost and change. It makes no paid call and no write.
func (s Service) Preview(ctx context.Context, file *intake.File, source string) (Preview, error) {
	p, err := s.Estimate(ctx, file, source)
	if err == nil {
		err = s.Rehearse(ctx, &p)
	}
	return p, err
}

// Estimate is the part of a Preview that calls no vendor: all but Stores.
func (s Service) Estimate(ctx context.Context, file *intake.File, source string) (Preview, error) {
	p := Preview{Columns: file.Columns, Notes: file.Notes, Rows: file.Rows, Duplicates: file.Duplicates, Stores: []StorePreview{}}
	e := estimate{Service: s, preview: &p, plan: &enrich.Plan{Cache: s.Ledger.Cache(0, ledger.Budget{})}, deliveries: map[string]int{}}
	e.stride = max(1, (file.Leads()+sampleSize-1)/sampleSize)
	chunks, chunkCtx := errgroup.WithContext(ctx)
	chunks.SetLimit(min(runtime.GOMAXPROCS(0), 4))
	for rows := range s.arrivals(file, source) {
		if chunkCtx.Err() != nil {
			break
		}
		chunks.Go(func() error { return e.add(chunkCtx, rows) })
	}
	if err := errors.Join(chunks.Wait(), ctx.Err()); err != nil {
		return p, err
	}
	if e.stride > 1 {
		p.Sample = len(p.sample)
	}
	var err error
	p.Outlay, err = s.outlay(ctx, e.wants(ctx), e.deliveries)
	return p, err
}

// estimate runs a file through the pipeline with nothing but the cache.
type estimate struct {
	Service
	plan *enrich.Plan
	// stride is the distance between the leads of the sample.
	stride int

	mu         sync.Mutex
	preview    *Preview
	deliveries map[string]int
}

func (e *estimate) add(ctx context.Context, rows []ledger.Arrival) error {
	if err := e.Admit(ctx, rows); err != nil {
		return err
	}
	emails, reasons := []string{}, map[string]int{}
	for _, row := range rows {
		if reasons[row.Reason]++; row.Reason == "" {
			emails = append(emails, row.Lead.Email)
		}
	}
	known, err := e.Ledger.People(ctx, emails)
	if err != nil {
		return err
	}
	leads := make([]lead.Lead, 0, len(emails))
	for _, row := range rows {
		if row.Reason == "" {
			leads = append(leads, row.Lead.Fill(known[row.Lead.Email].Lead))
		}
	}
	results, err := e.run(ctx, leads)

	e.mu.Lock()
	defer e.mu.Unlock()
	p := e.preview
	for i, r := range results {
		if (p.New+p.Known+i)%e.stride == 0 {
			p.sample = append(p.sample, r)
		}
		for _, route := range e.Worker.Routes {
			if mayGo(route, &results[i]) {
				e.deliveries[route.Name]++
			}
		}
	}
	p.New, p.Known = p.New+len(leads)-len(known), p.Known+len(known)
	p.Excluded, p.Forgotten = p.Excluded+reasons[Excluded], p.Forgotten+reasons[ledger.Forgotten]
	p.Rejected += len(rows) - len(leads) - reasons[Excluded] - reasons[ledger.Forgotten]
	return err
}

// run returns the records as far as the cache knows them. Those that are incomplete have ErrNotBought.
func (e *estimate) run(ctx context.Context, leads []lead.Lead) ([]enrich.Result, error) {
	results := e.Pipeline.Enrich(ctx, leads, enrich.Options{Cache: e.plan})
	var incomplete []lead.Record
	for i, r := range results {
		if r.Err == nil {
			continue
		}
		if !errors.Is(r.Err, enrich.ErrNotBought) {
			return nil, r.Err
		}
		if r.Record.Status == lead.NotFound { // only not yet
			results[i].Record.Status = ""
		}
		if r.Record.Lead.Message != "" || !r.Record.Company.Thin() {
			incomplete = append(incomplete, r.Record)
		}
	}
	// The pipeline stopped short of the model for these, which can be asked about what is known already.
	e.Pipeline.Rescore(ctx, incomplete, e.plan)
	return results, nil
}

// wants returns what the run would buy, with a model call for each company that it would look up.
func (e *estimate) wants(ctx context.Context) map[enrich.Account]enrich.Want {
	wants, companies := e.plan.Wants(), 0
	for account, want := range wants {
		if account.Step == companyStep {
			companies += want.Keys
		}
	}
	// Each is priced at the most that the model is shown of a company.
	longest := lead.Record{Company: lead.Company{Description: strings.Repeat("x", 1000), Extract: strings.Repeat("x", 1500)}}
	one := &enrich.Plan{Cache: &enrich.MemoryCache{}}
	e.Pipeline.Rescore(ctx, []lead.Record{longest}, one)
	for account, each := range one.Wants() {
		want := wants[account]
		wants[account] = enrich.Want{Keys: want.Keys + companies, Most: want.Most.Add(enrich.Cost{USD: each.Most.USD * float64(companies)})}
	}
	return wants
}

// mayGo reports whether a lead goes to a destination, or may once its facts are bought.
func mayGo(route worker.Route, r *enrich.Result) bool {
	verdict := route.When.Judge(&r.Record)
	return verdict == lead.Yes || verdict == lead.Unknown && r.Err != nil
}
