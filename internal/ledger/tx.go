package ledger

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"
)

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
