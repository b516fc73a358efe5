package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/service"
)

const minuteLayout = "2006-01-02 15:04"

func (c *cli) statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show recent batches, what is paused or has failed, and spending",
		Args:  cobra.NoArgs,
		RunE: c.reading(func(ctx context.Context, s service.Service, _ []string) error {
			status, err := s.Status(ctx)
			if err != nil {
				return err
			}
			if asJSON {
				return c.printJSON(status)
			}
			p := newPage(c.stdout)
			p.line("Data\t%s", s.Store)
			p.line("Workers\t%d running", status.Workers)
			printProblems(p, status.Pauses, status.Troubles)
			printBatches(p, status.Batches)
			printSpend(p, status.Spend, status.Budget)
			return p.Flush()
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printBatches(p page, batches []service.BatchStatus) {
	if len(batches) == 0 {
		p.line("\nNo leads yet. Start with: leadline enrich FILE")
		return
	}
	p.line("\nBATCH\tSTARTED\tKIND\tSOURCE\tROWS\tPROGRESS")
	for _, b := range batches {
		var progress []string
		if b.State != ledger.Running {
			progress = append(progress, string(b.State))
		}
		for _, stage := range b.Stages {
			progress = append(progress, english.Sprintf("%s %d/%d", stage.Queue, stage.Done, stage.Total))
		}
		p.line("%s\t%s\t%s\t%s\t%d\t%s", id(b.ID), b.CreatedAt.Local().Format(minuteLayout), b.Cause, b.Source, b.Rows, strings.Join(progress, ", "))
	}
}

func printSpend(p page, spends []ledger.Spend, budget ledger.Budget) {
	if len(spends) > 0 {
		p.line("\nDAY (UTC)\tVENDOR\tSTEP\tCALLS\tCREDITS\tDOLLARS\tCACHE HITS\tSAVED (EST.)")
	}
	for _, s := range spends {
		saved := ""
		if worth := ledger.Saved(spends, s); worth.Credits > 0 {
			saved = english.Sprintf("%.0f credits", worth.Credits)
		} else if worth.USD > 0 {
			saved = english.Sprintf("$%.4f", worth.USD)
		}
		p.line("%s\t%s\t%s\t%d\t%.0f\t%.4f\t%d\t%s", s.Day, s.Vendor, s.Step, s.Calls, s.Credits, s.USD, s.Hits, saved)
	}
	if budget.Credits != nil {
		p.line("Daily budget: %s", count(*budget.Credits, "credit"))
	}
	if budget.USD != nil {
		p.line("Daily budget: $%.2f for models", *budget.USD)
	}
}
