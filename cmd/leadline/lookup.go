package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/leadline/leadline/enrich/lookup"
	"github.com/leadline/leadline/internal/service"
)

func (c *cli) lookupCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "lookup NAME QUESTION...",
		Short:   "Put questions to one of the pipeline file's lookups, and print the results as JSON",
		Example: `  leadline lookup playbook "How do we price a pilot?" "Who uses us in retail?"`,
		Args:    cobra.MinimumNArgs(2),
		RunE: c.researching(func(ctx context.Context, s service.Service, args []string) error {
			result, err := s.Lookup(ctx, args[0], args[1:])
			if err != nil {
				return err
			}
			if err := c.printJSON(result); err != nil || !result.Has(lookup.Failed) {
				return err
			}
			if result.Has(lookup.Found) || result.Has(lookup.Nothing) {
				c.say("Some questions failed: %v", result.Err())
				return errUnfinished
			}
			return result.Err()
		}),
	}
}

// researching runs an action that needs the vendors. It starts no work, so a running service may have other settings.
func (c *cli) researching(run action) func(*cobra.Command, []string) error {
	return c.wired(func(ctx context.Context, s service.Service, args []string) error {
		err := run(ctx, s, args)
		if errors.Is(err, lookup.ErrUnknown) || errors.Is(err, lookup.ErrBadQuestions) {
			return usageError{err}
		}
		return err
	})
}
