package ledger

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"strings"
	"time"
)

const (
	// A commit takes in waiting writes for at most this long, which bounds what a demo request waits behind.
	commitWindow = 10 * time.Millisecond
	maxGroup     = 512
)

var errClosed = errors.New("the ledger is closed")

// writer makes every change, on one connection. Writes that arrive together
// share a commit, and so share the wait for the disk.
type writer struct {
	db      *sql.DB
	dialect dialect
	queue   chan *request
	quit    chan struct{}
	done    chan struct{}

	conn  *sql.Conn
	stmts *statements
}

type request struct {
	change func(*tx) error
	result chan error
}

// write runs change in a transaction and returns once that is durable. The
// change may run twice, so it sets what it returns rather than adding to it.
func (l *Ledger) write(ctx context.Context, change func(*tx) error) error {
	r := &request{change: change, result: make(chan error, 1)}
	select {
	case l.writer.queue <- r:
		return <-r.result
	case <-l.writer.quit:
		return errClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

func startWriter(db *sql.DB, d dialect) *writer {
	w := &writer{db: db, dialect: d, queue: make(chan *request), quit: make(chan struct{}), done: make(chan struct{})}
	go func() {
		defer close(w.done)
		for {
			select {
			case first := <-w.queue:
				w.serve(first)
			case <-w.quit:
				w.disconnect()
				return
			}
		}
	}()
	return w
}

func (w *writer) stop() {
	close(w.quit)
	<-w.done
}

func (w *writer) serve(first *request) {
	group := []*request{first}
	changed := false
	err := w.transact(func(t *tx) error {
		for start := time.Now(); ; {
			if err := t.run(group[len(group)-1].change); err != nil {
				return err
			}
			if changed = true; len(group) == maxGroup || time.Since(start) > commitWindow {
				return nil
			}
			select {
			case next := <-w.queue:
				group, changed = append(group, next), false
			default:
				return nil
			}
		}
	})
	for i, r := range group {
		if err != nil && !changed && i < len(group)-1 {
			// The last change failed, which must not fail those that only shared its commit.
			r.result <- w.transact(func(t *tx) error { return t.run(r.change) })
		} else {
			r.result <- err
		}
	}
}

func (w *writer) transact(body func(*tx) error) error {
	ctx := context.Background()
	if err := w.begin(ctx); err != nil {
		// The server may have restarted since the last write.
		if err = w.begin(ctx); err != nil {
			return err
		}
	}
	err := body(&tx{stmts: w.stmts})
	if err == nil {
		if _, err = w.conn.ExecContext(ctx, "COMMIT"); err == nil {
			return nil
		}
	}
	if _, failed := w.conn.ExecContext(ctx, "ROLLBACK"); failed != nil {
		w.disconnect()
	}
	return err
}

func (w *writer) begin(ctx context.Context) (err error) {
	if w.conn == nil {
		if w.conn, err = w.db.Conn(ctx); err != nil {
			return err
		}
		w.stmts = &statements{dialect: w.dialect, on: w.conn}
	}
	if _, err = w.conn.ExecContext(ctx, w.dialect.begin); err != nil {
		w.disconnect()
	}
	return err
}

// disconnect drops the connection, so that the pool never gets it back in the middle of a transaction.
func (w *writer) disconnect() {
	if w.conn != nil {
		_ = w.conn.Raw(func(any) error { return driver.ErrBadConn })
		w.conn = nil
	}
}

// tx is a write in progress. Its first error sticks and turns the later
// statements into no-ops, so a change reads as a plain list of them.
type tx struct {
	stmts *statements
	now   time.Time
	err   error
}

func (t *tx) run(change func(*tx) error) error {
	t.now = time.Now()
	if err := change(t); t.err == nil {
		return err
	}
	return t.err
}

// exec returns the number of rows changed.
func (t *tx) exec(query string, values ...any) int {
	if t.err != nil {
		return 0
	}
	var stmt *sql.Stmt
	var result sql.Result
	var n int64
	if stmt, t.err = t.stmts.prepare(context.Background(), query); t.err != nil {
		return 0
	}
	if result, t.err = stmt.ExecContext(context.Background(), t.stmts.dialect.bind(values)...); t.err == nil {
		n, t.err = result.RowsAffected()
	}
	return int(n)
}

// one scans the first row and reports whether there was one.
func (t *tx) one(query string, values args, dest ...any) bool {
	if t.err != nil {
		return false
	}
	err := t.stmts.one(context.Background(), query, values, dest...)
	if !errors.Is(err, ErrNotFound) {
		t.err = err
	}
	return err == nil
}

func (t *tx) each(query string, values args, row func(scanner) error) {
	if t.err == nil {
		t.err = t.stmts.each(context.Background(), query, values, row)
	}
}

// listIn is list inside a write.
func listIn[T any](t *tx, query string, values args, fields func(*T) args) (all []T) {
	if t.err == nil {
		all, t.err = list(context.Background(), t.stmts, query, values, fields)
	}
	return all
}

// insert runs a statement with "VALUES ?*" for many rows, in a few fixed sizes so that few statements are prepared.
func (t *tx) insert(query string, rows []args) {
	for _, size := range []int{16, 4, 1} {
		if len(rows) < size {
			continue
		}
		tuple := "(" + strings.Repeat("?,", len(rows[0])-1) + "?)"
		sized := strings.Replace(query, "VALUES ?*", "VALUES "+strings.Repeat(tuple+",", size-1)+tuple, 1)
		values := make(args, 0, size*len(rows[0]))
		for ; len(rows) >= size; rows = rows[size:] {
			values = values[:0]
			for _, row := range rows[:size] {
				values = append(values, row...)
			}
			t.exec(sized, values...)
		}
	}
}

// nextID returns the first free id of a table. No other writer runs, so the ones after it are free too.
func (t *tx) nextID(table string) (id int64) {
	t.one(`SELECT COALESCE(MAX(id), 0) + 1 FROM `+table, nil, &id)
	return id
}
