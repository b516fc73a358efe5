package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/leadline/leadline/internal/app"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/service"
)

func (c *cli) refreshCommand() *cobra.Command {
	var age app.Duration
	var from string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "refresh",
		Short: "Buy stale company facts again, and write what changed",
		Args:  cobra.NoArgs,
	}
	cmd.RunE = c.working(func(ctx context.Context, s service.Service, _ []string) error {
		if !cmd.Flags().Changed("older-than") {
			age = s.Config.Refresh.Age()
		}
		c.introduce(s)
		if from != "" {
			batch, err := s.Adopt(ctx, from)
			return c.see(ctx, s, batch, err, asJSON, "")
		}
		batch, err := s.Refresh(ctx, age)
		return c.see(ctx, s, batch, err, asJSON, "No lead's facts are older than "+age.String()+".")
	})
	cmd.Flags().Var(&age, "older-than", "how old facts must be, such as 30d; 0 means all (default: refresh.older_than, or 90d)")
	cmd.Flags().Lookup("older-than").DefValue = ""
	cmd.Flags().StringVar(&from, "from", "", "instead, take in the contacts of this `destination` (hubspot) that the ledger lacks")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the summary as JSON")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if from != "" && cmd.Flags().Changed("older-than") {
			return usagef("--from and --older-than are separate runs")
		}
		return nil
	}
	return cmd
}

// see takes a batch over stored leads, as it was just started, to its end. nothing is said when there were no such leads.
func (c *cli) see(ctx context.Context, s service.Service, batch ledger.Batch, err error, asJSON bool, nothing string) error {
	if errors.Is(err, ledger.ErrNotFound) {
		if c.say("%s", nothing); asJSON {
			return c.printJSON(service.Report{})
		}
		return nil
	}
	if err == nil {
		_, err = s.Retry(ctx, batch.ID)
	}
	if err != nil {
		return err
	}
	return c.finish(ctx, s, batch.ID, asJSON)
}
