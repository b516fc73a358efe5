package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/service"
	"github.com/leadline/leadline/lead"
)

func (c *cli) showCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "show EMAIL",
		Short: "Show a lead's facts with their sources, the reasons for the score, and deliveries",
		Args:  cobra.ExactArgs(1),
		RunE: c.reading(func(ctx context.Context, s service.Service, args []string) error {
			story, err := s.Show(ctx, args[0])
			switch {
			case errors.Is(err, ledger.ErrNotFound):
				return fmt.Errorf("there is no lead with that address in %s", s.Store)
			case err != nil:
				return err
			case asJSON:
				return c.printJSON(story)
			}
			p := newPage(c.stdout)
			printFacts(p, &story.Record)
			printTrail(p, story)
			return p.Flush()
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printFacts(p page, r *lead.Record) {
	p.line("FACT\tSOURCE\tVALUE")
	facts := slices.DeleteFunc(lead.Facts(), func(f lead.Fact) bool { return f.Name == "reasons" || f.Name == "lead.name" })
	for _, header := range slices.Sorted(maps.Keys(r.Lead.Extra)) {
		facts = append(facts, lead.ExtraFact(header))
	}
	for _, f := range facts {
		if value := f.Get(r); value != nil {
			p.line("%s\t%s\t%s", f.Name, r.SourceOf(f.Name), lead.Text(value))
		}
	}
	for i, reason := range r.Score.Reasons {
		if i == 0 {
			p.line("\nCRITERION\tPOINTS\tVERDICT\tWHY")
		}
		p.line("%s\t%d\t%s\t%s", reason.Name, reason.Points, reason.Verdict, reason.Why)
	}
}

func printTrail(p page, story ledger.Story) {
	at := func(t time.Time) string { return t.Local().Format(minuteLayout) }
	p.line("")
	for _, t := range story.Touches {
		p.line("%s\tbatch %s\tcame in from %s", at(t.At), id(t.Batch), t.Lead.Source)
	}
	for _, r := range story.History {
		for _, c := range r.Changes {
			p.line("%s\tbatch %s\t%s changed from %q to %q", at(r.At), id(r.Batch), c.Fact, lead.Clip(c.Old, 40), lead.Clip(c.New, 40))
		}
	}
	for _, e := range story.Writes {
		if len(e.Changes) > 0 || e.Confirmed {
			p.line("%s\tbatch %s\t%s: %s", at(e.At), id(e.Batch), strings.TrimSpace(e.Store+" "+e.RemoteID), e.Verb())
		}
		for _, c := range e.Changes {
			p.line("\t\t  %s", describeChange(c))
		}
	}
	for _, job := range story.Pending {
		state := "waits for"
		if job.Failed {
			state = "failed at"
		}
		p.line("\tbatch %s\t%s %s", id(job.Batch), state, strings.TrimSuffix(job.Queue+": "+job.Error, ": "))
	}
}

func describeChange(c crm.Change) string {
	before, after := lead.Clip(c.Old, 60), lead.Clip(c.New, 60)
	switch {
	case c.Outcome == crm.Kept:
		return fmt.Sprintf("%s: kept a person's %q, not our %q", c.Field, before, after)
	case c.Outcome == crm.Dropped:
		return fmt.Sprintf("%s: left out, %s", c.Field, c.Why)
	case c.Outcome == crm.Restored:
		return fmt.Sprintf("%s: %q put back in place of %q", c.Field, before, after)
	case before == "":
		return fmt.Sprintf("%s = %q", c.Field, after)
	}
	return fmt.Sprintf("%s = %q, was %q", c.Field, after, before)
}
