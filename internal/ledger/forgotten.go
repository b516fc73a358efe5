package ledger

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"maps"
	"slices"
)

// forgetKey names the key of the hashes in meta. It is made when the first person is forgotten.
const forgetKey = "forget_key"

func keyedHash(key, email string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(email))
	return hex.EncodeToString(mac.Sum(nil))
}

// Suppress notes that a person asked to be forgotten, without storing their address.
func (l *Ledger) Suppress(ctx context.Context, email string) error {
	key, err := l.Remember(ctx, forgetKey, rand.Text())
	if err != nil {
		return err
	}
	return l.write(ctx, func(t *tx) error {
		t.exec(`INSERT INTO forgotten (hash) VALUES (?) ON CONFLICT DO NOTHING`, keyedHash(key, email))
		return nil
	})
}

// Unsuppress ends what Suppress began.
func (l *Ledger) Unsuppress(ctx context.Context, email string) error {
	return l.write(ctx, func(t *tx) error {
		var key string
		if t.one(`SELECT value FROM meta WHERE key = ?`, args{forgetKey}, &key) {
			t.exec(`DELETE FROM forgotten WHERE hash = ?`, keyedHash(key, email))
		}
		return nil
	})
}

// Suppressed returns those of the addresses whose owners asked to be forgotten.
// It calls addresses only if anyone has.
func (l *Ledger) Suppressed(ctx context.Context, addresses func() []string) (map[string]bool, error) {
	// Every submission asks this, so those that arrive together share the read.
	shared, err, _ := l.reads.Do(forgetKey, func() (any, error) {
		var key string
		err := l.reader.one(context.WithoutCancel(ctx), `SELECT value FROM meta WHERE key = ?`, args{forgetKey}, &key)
		return key, err
	})
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	key := shared.(string)
	byHash := map[string]string{}
	for _, email := range addresses() {
		byHash[keyedHash(key, email)] = email
	}
	hashes, err := list(ctx, l.reader, `SELECT hash FROM forgotten WHERE hash IN (?*)`,
		args{slices.AppendSeq([]string{}, maps.Keys(byHash))}, itself[string])
	suppressed := make(map[string]bool, len(hashes))
	for _, hash := range hashes {
		suppressed[byHash[hash]] = true
	}
	return suppressed, err
}
