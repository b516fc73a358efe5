package main

import (
	"context"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/leadline/leadline/internal/service"
	"github.com/leadline/leadline/lead"
)

func (c *cli) controlCommands() []*cobra.Command {
	return []*cobra.Command{c.undoCommand(), c.forgetCommand()}
}

type undoOptions struct {
	batch             int64
	dryRun, yes, json bool
}

func (c *cli) undoCommand() *cobra.Command {
	var o undoOptions
	cmd := &cobra.Command{
		Use:   "undo BATCH",
		Short: "Put back the CRM values that a batch changed",
		Long: "Put back the CRM values that a batch changed, and cancel what is left of it.\n" +
			"Values that were edited since stay. Records that the batch created are listed, not deleted.",
		Args: cobra.ExactArgs(1),
		PreRunE: func(_ *cobra.Command, args []string) (err error) {
			if o.batch, err = strconv.ParseInt(args[0], 10, 64); err != nil {
				return usagef("BATCH is a number; `leadline status` lists them")
			}
			return nil
		},
		RunE: c.working(func(ctx context.Context, s service.Service, _ []string) error {
			return namingBatch(o.batch, c.undo(ctx, s, o))
		}),
	}
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "show what would be put back, and change nothing")
	cmd.Flags().BoolVarP(&o.yes, "yes", "y", false, "go ahead without the preview and the question")
	cmd.Flags().BoolVar(&o.json, "json", false, "print the outcome as JSON, with whole lists")
	return cmd
}

func (c *cli) undo(ctx context.Context, s service.Service, o undoOptions) error {
	if o.dryRun || !o.yes {
		plan, err := s.PlanUndo(ctx, o.batch)
		if err != nil {
			return err
		}
		if o.dryRun || plan.Values() == 0 && plan.Unfinished == 0 {
			return c.reportUndo(plan, o, "to put back")
		}
		if err := printUndo(c.stderr, plan, "to put back"); err != nil {
			return err
		}
		if c.attended() {
			if err := c.confirm(ctx, "Undo batch "+id(o.batch)+"?"); err != nil {
				return err
			}
		}
	}
	done, err := s.Undo(ctx, o.batch)
	if err != nil {
		return err
	}
	return c.reportUndo(done, o, "put back")
}

func (c *cli) reportUndo(u service.Undoing, o undoOptions, verb string) (err error) {
	if o.json {
		err = c.printJSON(u)
	} else {
		err = printUndo(c.stdout, u, verb)
	}
	if err == nil && !u.Complete() {
		c.say("Correct the cause, then run the same command again.")
		return errUnfinished
	}
	return err
}

func printUndo(w io.Writer, u service.Undoing, verb string) error {
	p := newPage(w)
	p.line("Batch %s\t%s %s", id(u.Batch), count(u.Values(), "value"), verb)
	if u.Unfinished > 0 {
		p.line("Unfinished\t%s, which an undo cancels", count(u.Unfinished, "lead"))
	}
	for _, s := range u.Stores {
		p.line("%s\t%s %s in %s, %d kept; %d created, which stay; %d deleted since",
			s.Store, count(s.Values, "value"), verb, count(s.Records, "record"), len(s.Kept), len(s.Created), s.Gone)
		printExamples(p, s.Examples)
		for i, k := range s.Kept {
			p.line("%s\t  %s  %s stays %q: %s", first(i, "  Kept"), k.Key, k.Field, lead.Clip(k.Old, 60), k.Why)
		}
		for i, r := range s.Created[:min(len(s.Created), shownChanges)] {
			p.line("%s\t  %s  %s", first(i, "  Created"), r.Key, r.RemoteID)
		}
		if more := len(s.Created) - shownChanges; more > 0 {
			p.line("\t  and %d more, listed by --dry-run --json", more)
		}
		for i, problem := range s.Problems {
			p.line("%s\t  %s", first(i, "  PROBLEM"), problem)
		}
	}
	return p.Flush()
}
