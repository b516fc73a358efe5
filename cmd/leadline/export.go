package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/service"
)

func (c *cli) exportCommand() *cobra.Command {
	var out string
	var batch int64
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write every lead, or one batch, to a file",
		Args:  cobra.NoArgs,
		RunE: c.reading(func(ctx context.Context, s service.Service, _ []string) error {
			format, err := outputFormat(out)
			if err != nil {
				return err
			}
			return namingBatch(batch, c.writeFile(out, func(w io.Writer) error { return s.Export(ctx, w, format, batch) }))
		}),
	}
	cmd.Flags().StringVarP(&out, "out", "o", "-", "output `file`: .csv, .xlsx, .jsonl, or - for CSV on standard output")
	cmd.Flags().Int64Var(&batch, "batch", 0, "only the batch with this `number`, with its file's other columns")
	return cmd
}

func namingBatch(batch int64, err error) error {
	if errors.Is(err, ledger.ErrNotFound) {
		return fmt.Errorf("there is no batch %d; `leadline status` lists them", batch)
	}
	return err
}
