package service

import (
	"context"
	"crypto/sha256"
	"fmt"
	"iter"

	"golang.org/x/sync/errgroup"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/internal/intake"
	"github.com/leadline/leadline/internal/ledger"
)

// MaxSource is the length to which an upload's name is cut.
const MaxSource = 200

// importRows is the rows in one commit. A demo request can wait behind no more than that.
const importRows = 500

// Import stores a file's rows and starts work on them. The same file under the
// same source takes up its unfinished batch, if there is one, instead of starting another.
func (s Service) Import(ctx context.Context, file *intake.File, source string) (batch ledger.Batch, resumed bool, err error) {
	destinations := s.Config.Destinations.Named
	batch, resumed, err = s.Ledger.OpenBatch(ctx, ledger.Batch{
		Cause: crm.List, Source: source, Destinations: destinations, Kept: file.Kept, Rows: file.Rows, Duplicates: file.Duplicates,
		Digest: fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", file.Digest, source, destinations))),
	})
	if err == nil && batch.State == ledger.Importing {
		err = s.store(ctx, batch, file)
	}
	if err == nil {
		_, err = s.Ledger.Move(ctx, batch.ID, ledger.Running, ledger.Importing, ledger.Paused)
	}
	if err == nil {
		_, err = s.Retry(ctx, batch.ID)
	}
	return batch, resumed, err
}

// store reads the next rows while the last ones are committed.
func (s Service) store(ctx context.Context, batch ledger.Batch, file *intake.File) error {
	var commits errgroup.Group
	for rows := range s.arrivals(file, batch.Source) {
		if err := commits.Wait(); err != nil {
			return err
		}
		commits.Go(func() error {
			if err := s.Admit(ctx, rows); err != nil {
				return err
			}
			return s.Ledger.Import(ctx, batch, rows)
		})
	}
	return commits.Wait()
}

// arrivals yields a file's rows, importRows at a time.
func (s Service) arrivals(file *intake.File, source string) iter.Seq[[]ledger.Arrival] {
	return func(yield func([]ledger.Arrival) bool) {
		var rows []ledger.Arrival
		for row := range file.All() {
			row.Lead.Source = source
			rows = append(rows, ledger.Arrival{Line: row.Line, Lead: row.Lead, Domain: s.Pipeline.Domain(row.Lead), Reason: row.Reason, Text: row.Text})
			if len(rows) == importRows {
				if !yield(rows) {
					return
				}
				rows = make([]ledger.Arrival, 0, importRows)
			}
		}
		if len(rows) > 0 {
			yield(rows)
		}
	}
}
