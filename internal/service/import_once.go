package service

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/leadline/leadline/internal/intake"
	"github.com/leadline/leadline/internal/ledger"
)

// ImportOnce is Import for a caller who may send a file again. With the same key,
// file and source it returns the first batch, even one that is finished. key may be empty.
func (s Service) ImportOnce(ctx context.Context, file *intake.File, source, key string) (id int64, repeat bool, err error) {
	if key != "" {
		key = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", key, file.Digest, source)))
		if id, err = s.Ledger.Upload(ctx, key); !errors.Is(err, ledger.ErrNotFound) {
			return id, true, err
		}
	}
	batch, resumed, err := s.Import(ctx, file, source)
	if err == nil && key != "" {
		err = s.Ledger.KeepUpload(ctx, key, batch.ID)
	}
	return batch.ID, resumed, err
}
