package main

import (
	"context"
	"io"
	"math"
	"time"

	"github.com/leadline/leadline/internal/intake"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/service"
)

// shownChanges is how many lines of a long list the terminal gets.
const shownChanges = 20

func (c *cli) dryRun(ctx context.Context, s service.Service, file *intake.File, o enrichOptions) error {
	preview, err := s.Preview(ctx, file, o.source)
	switch {
	case err != nil:
		return err
	case o.json:
		return c.printJSON(preview)
	}
	defer c.say("This was a dry run: nothing was spent or written.")
	return printPreview(c.stdout, preview, s.Config.Budget)
}

// approve shows what a dear run would do, and asks whether to go on.
func (c *cli) approve(ctx context.Context, s service.Service, file *intake.File, source string) error {
	preview, err := s.Estimate(ctx, file, source)
	if err != nil || preview.MostCredits <= service.AskAbove {
		return err
	}
	if err := s.Rehearse(ctx, &preview); err != nil {
		return err
	}
	if err := printPreview(c.stderr, preview, s.Config.Budget); err != nil {
		return err
	}
	return c.confirm(ctx, "Spend up to "+count(preview.MostCredits, "credit")+"?")
}

func printPreview(w io.Writer, v service.Preview, budget ledger.Budget) error {
	p := newPage(w)
	p.line("\nPeople\t%s: %d new, %d known, %s, %d rejected, %d excluded, %d forgotten",
		count(v.Rows, "row"), v.New, v.Known, count(v.Duplicates, "duplicate"), v.Rejected, v.Excluded, v.Forgotten)
	printOutlay(p, v.Outlay, budget)
	if v.Sample > 0 && len(v.Stores) > 0 {
		p.line("Sample\tthe figures below are for %d of the %d leads, evenly spread", v.Sample, v.New+v.Known)
	}
	for _, store := range v.Stores {
		if store.Problem != "" {
			p.line("%s\tcould not be read: %s", store.Store, store.Problem)
			continue
		}
		p.line("%s\t%d to create, %d to update, %d unchanged", store.Store, store.Create, store.Update, store.Unchanged)
		if store.Undecided > 0 {
			p.line("\t%d more exist, and may change once their facts are bought", store.Undecided)
		}
		printExamples(p, store.Examples)
	}
	return p.Flush()
}

func printOutlay(p page, o service.Outlay, budget ledger.Budget) {
	p.line("Credits\t%s if every look-up finds a match", count(o.Credits, "credit"))
	if o.MostCredits > o.Credits {
		p.line("\tup to %s if misses go on to the next provider", count(o.MostCredits, "credit"))
	}
	if budget.Credits != nil && o.MostCredits > *budget.Credits {
		p.line("\tthe budget is %s a day; the leads beyond it wait, and go on by themselves", count(*budget.Credits, "credit"))
	}
	switch calls := count(o.ModelCalls, "call"); {
	case o.ModelCalls == 0:
		p.line("Model\tno call")
	case o.ModelUSD > 0:
		p.line("Model\tup to %s, about $%.4f at your recent average", calls, o.ModelUSD)
	case o.MostModelUSD > 0:
		p.line("Model\tup to %s, at most $%.4f", calls, o.MostModelUSD)
	default:
		p.line("Model\tup to %s, at prices that the pipeline file does not give", calls)
	}
	if o.Slowest != "" {
		p.line("Time\t%v or more under the rate limit of %s", time.Duration(math.Ceil(o.Seconds))*time.Second, o.Slowest)
	}
}

func printExamples(p page, changes []service.FieldChange) {
	for _, c := range changes[:min(len(changes), shownChanges)] {
		p.line("\t  %s  %s", c.Key, describeChange(c.Change))
	}
	if len(changes) > shownChanges {
		p.line("\t  and more; --json shows further ones")
	}
}
