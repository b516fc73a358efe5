package main

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/leadline/leadline/internal/service"
)

func (c *cli) retryCommand() *cobra.Command {
	var only int64
	cmd := &cobra.Command{
		Use:   "retry",
		Short: "Try failed and waiting leads again now",
		Args:  cobra.NoArgs,
		RunE: c.working(func(ctx context.Context, s service.Service, _ []string) error {
			if _, err := s.Ledger.Batch(ctx, only); only != 0 && err != nil {
				return namingBatch(only, err)
			}
			if _, err := s.Retry(ctx, only); err != nil {
				return err
			}
			backlogs, err := s.Ledger.Backlogs(ctx)
			var batches []int64
			for _, b := range backlogs {
				if (only == 0 || b.Batch == only) && !slices.Contains(batches, b.Batch) {
					batches = append(batches, b.Batch)
				}
			}
			if err == nil && len(batches) == 0 {
				c.say("Nothing has failed or is waiting.")
			}
			for _, batch := range batches {
				if err = errors.Join(err, c.finish(ctx, s, batch, false)); err != nil && !errors.Is(err, errUnfinished) {
					break
				}
			}
			return err
		}),
	}
	cmd.Flags().Int64Var(&only, "batch", 0, "only the batch with this `number`")
	return cmd
}

// finish follows a batch to its end and prints its summary.
func (c *cli) finish(ctx context.Context, s service.Service, batch int64, asJSON bool) error {
	if err := c.follow(ctx, s, batch); err != nil {
		return err
	}
	return c.summarise(ctx, s, batch, summaryOptions{json: asJSON})
}
