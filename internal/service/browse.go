package service

import (
	"context"
	"io"

	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/lead"
)

// ExportMatches writes every lead that a filter selects, in its order.
func (s Service) ExportMatches(ctx context.Context, w io.Writer, format Format, filter ledger.Filter) error {
	const pageSize = 1000
	return WriteRecords(w, format, nil, func(yield func(*lead.Record, error) bool) {
		for cursor := int64(0); ; {
			page, err := s.Ledger.Browse(ctx, filter, cursor, pageSize)
			if err != nil {
				yield(nil, err)
				return
			}
			for i := range page.Records {
				if !yield(&page.Records[i], nil) {
					return
				}
			}
			if cursor = page.Next; cursor == 0 {
				return
			}
		}
	})
}
