package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/leadline/leadline/internal/service"
	"github.com/leadline/leadline/lead"
)

func (c *cli) forgetCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "forget EMAIL",
		Short: "Erase a person from the ledger, and skip them from now on",
		Long: "Erase a person from the ledger. Only a keyed hash stays, so that later lists and refreshes skip them.\n" +
			"Their own new demo request lifts that. Records at destinations are listed, not deleted.",
		Args: cobra.ExactArgs(1),
		RunE: c.reading(func(ctx context.Context, s service.Service, args []string) error {
			f, err := s.Forget(ctx, args[0])
			switch {
			case errors.Is(err, lead.ErrBadEmail), errors.Is(err, lead.ErrNoEmail):
				return usageError{err}
			case err != nil:
				return err
			case asJSON:
				return c.printJSON(f)
			}
			p := newPage(c.stdout)
			p.line("Erased\t%s and %s from %s", count(f.Submissions, "submission"), count(f.Mentions, "other mention"), s.Store)
			p.line("From now on\tlists and refreshes skip this address")
			for i, copied := range f.Copies {
				p.line("%s\t%s %s", first(i, "Delete by hand"), copied.Store, copied.RemoteID)
			}
			return p.Flush()
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
