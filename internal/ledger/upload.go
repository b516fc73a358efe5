package ledger

import (
	"context"
	"strconv"
)

const uploadPrefix = "upload/"

// Upload returns the batch that KeepUpload stored under key, or ErrNotFound.
func (l *Ledger) Upload(ctx context.Context, key string) (batch int64, err error) {
	err = l.reader.one(ctx, `SELECT value FROM meta WHERE key = ?`, args{uploadPrefix + key}, &batch)
	return batch, err
}

// KeepUpload remembers which batch an upload became.
func (l *Ledger) KeepUpload(ctx context.Context, key string, batch int64) error {
	_, err := l.Remember(ctx, uploadPrefix+key, strconv.FormatInt(batch, 10))
	return err
}
