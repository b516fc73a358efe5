// Package ledger is the record of everything: leads, paid replies, spending, what
// was written where, and the outbox of work still to do. It runs on SQLite or
// PostgreSQL with the same statements.
package ledger

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"golang.org/x/sync/singleflight"
	_ "modernc.org/sqlite" // the driver
)

// ErrNotFound is returned for a lead or batch that the ledger does not have.
var ErrNotFound = errors.New("not found")

// Ledger is safe for concurrent use, also by several processes.
type Ledger struct {
	// ID tells this ledger from others that share a Redis server.
	ID string

	db     *sql.DB
	reader *statements
	writer *writer
	lobby  lobby
	reads  singleflight.Group
	// host is held by the one process that runs the workers of a SQLite file.
	host *flock.Flock
}

// OpenSQLite opens, or creates, the ledger in a folder.
func OpenSQLite(ctx context.Context, dir string) (*Ledger, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	path, err := filepath.Abs(filepath.Join(dir, "ledger.db"))
	if err != nil {
		return nil, err
	}
	// One process at a time creates and upgrades the file.
	opening := flock.New(filepath.Join(dir, "open.lock"))
	if err := opening.Lock(); err != nil {
		return nil, err
	}
	defer opening.Close()
	// SQLite would create the file readable by everyone, and its side files copy that mode.
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			return nil, err
		}
	}
	pragmas := url.Values{"_pragma": {
		"busy_timeout(30000)", "journal_mode(WAL)", "synchronous(FULL)",
		"secure_delete(ON)", // so that an erased person leaves no bytes behind
		"wal_autocheckpoint(8000)", "journal_size_limit(67108864)", "temp_store(MEMORY)",
	}}
	db, err := sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+"?"+pragmas.Encode())
	if err != nil {
		return nil, err
	}
	return open(ctx, db, sqlite, flock.New(filepath.Join(dir, "workers.lock")))
}

// OpenPostgres opens the ledger in a PostgreSQL database, creating its tables if need be.
func OpenPostgres(ctx context.Context, address string) (*Ledger, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil {
		return nil, errors.New("the database address is not a valid PostgreSQL URL") // the parser's error could quote the password
	}
	// A process that hangs in a write must not hold up the others for long.
	config.RuntimeParams["idle_in_transaction_session_timeout"] = "10s"
	return open(ctx, stdlib.OpenDB(*config), postgres, nil)
}

func open(ctx context.Context, db *sql.DB, d dialect, host *flock.Flock) (*Ledger, error) {
	const connections = 8
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	if err := migrate(ctx, db, d); err != nil {
		return nil, errors.Join(fmt.Errorf("open the ledger: %w", err), db.Close())
	}
	l := &Ledger{db: db, reader: &statements{dialect: d, on: db}, writer: startWriter(db, d), host: host}
	var err error
	if l.ID, err = l.Remember(ctx, "id", strings.ToLower(rand.Text()[:10])); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// Close finishes the writes in hand and closes the database.
func (l *Ledger) Close() error {
	l.writer.stop()
	err := l.db.Close()
	if l.host != nil {
		err = errors.Join(err, l.host.Close())
	}
	return err
}

// Ping reports whether the ledger can be written.
func (l *Ledger) Ping(ctx context.Context) error {
	return l.write(ctx, func(*tx) error { return nil })
}

// Remember stores value under key unless one is there, and returns the one that is.
func (l *Ledger) Remember(ctx context.Context, key, value string) (string, error) {
	const read = `SELECT value FROM meta WHERE key = ?`
	var kept string
	err := l.reader.one(ctx, read, args{key}, &kept)
	if !errors.Is(err, ErrNotFound) {
		return kept, err
	}
	err = l.write(ctx, func(t *tx) error {
		t.exec(`INSERT INTO meta (key, value) VALUES (?, ?) ON CONFLICT DO NOTHING`, key, value)
		t.one(read, args{key}, &kept)
		return nil
	})
	return kept, err
}
