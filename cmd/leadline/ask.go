package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/enrich/lookup"
	"github.com/leadline/leadline/internal/service"
)

func (c *cli) askCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "ask QUESTION",
		Short:   "Answer a question from the lookups, and show what each step cost",
		Example: `  leadline ask "How do we price a pilot?"`,
		Args:    cobra.MinimumNArgs(1),
		RunE: c.researching(func(ctx context.Context, s service.Service, args []string) error {
			reply, err := s.Ask(ctx, strings.Join(args, " "))
			switch {
			case err == nil && asJSON:
				return c.printJSON(reply)
			case err == nil:
				_, err = fmt.Fprintln(c.stdout, plain(reply.Answer))
			}
			return errors.Join(err, c.printSteps(reply))
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the answer and the steps as one JSON object")
	return cmd
}

func (c *cli) printSteps(reply lookup.Reply) error {
	if len(reply.Steps) == 0 {
		return nil
	}
	p := newPage(c.stderr)
	row := func(step, vendor string, cost enrich.Cost) {
		price := fmt.Sprintf("$%.6f", cost.USD)
		if cost.USD == 0 {
			price = "-" // free, or a model without prices
		}
		p.line("%s\t%s\t%d\t%d\t%d\t%s", step, vendor, cost.Calls, cost.InputTokens, cost.OutputTokens, price)
	}
	p.line("\nStep\tVendor\tCalls\tTokens in\tTokens out\tCost")
	var total enrich.Cost
	for _, step := range reply.Steps {
		row(step.Step, step.Vendor, step.Cost)
		total = total.Add(step.Cost)
	}
	row("total", "", total)
	if reply.Lookup != "" {
		p.line("Lookup: %s", reply.Lookup)
	}
	for _, failure := range reply.Failures {
		p.line("Not answered: %s %s", failure.Question, failure.Message)
	}
	return p.Flush()
}
