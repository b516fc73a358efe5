package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/leadline/leadline/internal/service"
)

func (c *cli) rescoreCommand() *cobra.Command {
	var dryRun, asJSON bool
	cmd := &cobra.Command{
		Use:   "rescore",
		Short: "Apply the current rubric to stored facts, without buying any",
		Args:  cobra.NoArgs,
		RunE: c.wired(func(ctx context.Context, s service.Service, _ []string) error {
			if dryRun { // which is how a rubric is tried beside a service that still has the old one
				return c.planRescore(ctx, s, asJSON)
			}
			if err := s.Agree(ctx); err != nil {
				return err
			}
			batch, err := s.Rescore(ctx)
			return c.see(ctx, s, batch, err, asJSON, "There are no leads yet.")
		}),
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "list the tier moves, and change nothing")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (c *cli) planRescore(ctx context.Context, s service.Service, asJSON bool) error {
	plan, err := s.PlanRescore(ctx)
	if err != nil {
		return err
	}
	if asJSON {
		return c.printJSON(plan)
	}
	p := newPage(c.stdout)
	for _, move := range plan.Moves {
		p.line("%s\t%s -> %s", move.Email, move.From, move.To)
	}
	p.line("%d of %s would change tier. Nothing was changed.", len(plan.Moves), count(plan.Leads, "lead"))
	if plan.Undecided > 0 {
		p.line("%s cannot be judged before %s, costing at most $%.4f.", count(plan.Undecided, "lead"), count(plan.ModelCalls, "model call"), plan.MostUSD)
	}
	return p.Flush()
}
