package main

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/service"
	"github.com/leadline/leadline/lead"
)

type summaryOptions struct {
	json bool
	// out and rejects are the files that were written, if any.
	out, rejects string
}

// summarise prints a batch's report, and returns errUnfinished if work on it waits or failed.
func (c *cli) summarise(ctx context.Context, s service.Service, batch int64, o summaryOptions) error {
	r, err := s.Report(ctx, batch)
	if err != nil {
		return err
	}
	p := newPage(c.stdout)
	if o.json || o.out == "-" || o.rejects == "-" {
		p = newPage(c.stderr)
	}
	if o.json {
		err = c.printJSON(r)
	} else {
		err = printReport(ctx, p, s, r, o)
	}
	printProblems(p, r.Pauses, r.Troubles)
	unfinished := r.Open() > 0 || r.Failed > 0 || len(r.Troubles) > 0
	if r.Open() > 0 {
		p.line("Nothing is lost. The same command, `leadline retry` or a running `leadline serve` goes on from here.")
	} else if unfinished {
		p.line("Correct the cause, then run `leadline retry`.")
	}
	if err = errors.Join(err, p.Flush()); err == nil && unfinished {
		return errUnfinished
	}
	return err
}

func printReport(ctx context.Context, p page, s service.Service, r service.Report, o summaryOptions) error {
	const shown = 5
	best, errBest := s.Ledger.Best(ctx, r.Batch, shown)
	rejects, errRejects := s.Ledger.Rejects(ctx, r.Batch, 0, shown)
	p.line("\nBatch %s\t%s: %d enriched, %s, %d rejected, %d waiting, %d failed",
		id(r.Batch), count(r.Rows, "row"), r.Enriched, count(r.Duplicates, "duplicate"), r.Rejected, r.Waiting, r.Failed)
	var tiers []string
	for _, tier := range lead.Tiers() {
		tiers = append(tiers, english.Sprintf("%d %s", r.Tiers[tier], tier))
	}
	p.line("Tiers\t%s", strings.Join(tiers, ", "))
	for i, record := range best {
		about := strings.Trim(record.Lead.Title+", "+cmp.Or(record.Company.Name, record.Lead.Company, record.Domain), ", ")
		p.line("%s\t%3d  %s  %s", first(i, "Best"), *record.Score.Value, record.Lead.Email, lead.Clip(about, 70))
	}
	for i, reject := range rejects {
		p.line("%s\tline %s: %s", first(i, "Rejected"), id(int64(reject.Line)), reject.Reason)
	}
	if more := r.Rejected - len(rejects); more > 0 {
		p.line("\tand %d more, listed %s", more, cmp.Or(first(len(o.rejects), "by --rejects FILE"), "in "+o.rejects))
	}
	var total enrich.Cost
	var modelCalls, hits int
	for _, spend := range r.Spend {
		total, hits = total.Add(spend.Cost), hits+spend.Hits
		if spend.Vendor == "model" {
			modelCalls += spend.Calls
		}
	}
	p.line("Cost\t%s, %s%s; %s", count(total.Credits, "credit"), count(modelCalls, "model call"), dollars(total), count(hits, "cache hit"))
	for _, stage := range r.Stages {
		if stage.Queue != ledger.Enrich {
			p.line("Delivered\t%d of %d to %s", stage.Done, stage.Total, stage.Queue)
		}
	}
	if o.out != "" && o.out != "-" {
		p.line("Output\t%s", o.out)
	}
	return errors.Join(errBest, errRejects)
}

// first labels only the first line of a list.
func first(i int, label string) string {
	if i > 0 {
		return ""
	}
	return label
}

// dollars gives the model's cost, or its tokens when its prices are not known.
func dollars(cost enrich.Cost) string {
	switch {
	case cost.USD > 0:
		return english.Sprintf(" ($%.4f)", cost.USD)
	case cost.InputTokens > 0:
		return english.Sprintf(" (%d tokens)", cost.InputTokens+cost.OutputTokens)
	}
	return ""
}

func printProblems(p page, pauses []ledger.Pause, troubles []ledger.Trouble) {
	for _, pause := range pauses {
		until := ""
		if pause.Kind == fault.KindWait {
			until = " until " + pause.Until.Local().Format(time.DateTime)
		}
		p.line("Paused\t%s, with %s waiting%s: %s", pause.Vendor, count(pause.Leads, "lead"), until, pause.Reason)
	}
	for _, t := range troubles {
		label := "Retrying"
		if t.Failed {
			label = "Failed"
		}
		p.line("%s\t%s of batch %s at %s%s: %s", label, count(t.Leads, "lead"), id(t.Batch), t.Queue, strings.TrimSuffix(" ("+t.Example+")", " ()"), t.Error)
	}
}
