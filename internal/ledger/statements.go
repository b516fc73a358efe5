package ledger

import (
	"context"
	"database/sql"
	"errors"
	"sync"
)

// statements runs queries on the read pool or the writer's connection, and prepares each once.
type statements struct {
	dialect dialect
	on      interface {
		PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
	}
	prepared sync.Map
}

// scanner copies the current row into its arguments.
type scanner func(dest ...any) error

// errEnough ends a query early without failing it.
var errEnough = errors.New("enough rows")

func (s *statements) prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	if stmt, ok := s.prepared.Load(query); ok {
		return stmt.(*sql.Stmt), nil
	}
	stmt, err := s.on.PrepareContext(ctx, s.dialect.spell(query))
	if err != nil {
		return nil, err
	}
	if kept, raced := s.prepared.LoadOrStore(query, stmt); raced {
		return kept.(*sql.Stmt), stmt.Close()
	}
	return stmt, nil
}

// each calls row for every row. It must not run another query, or the pool could run dry.
func (s *statements) each(ctx context.Context, query string, values args, row func(scanner) error) error {
	stmt, err := s.prepare(ctx, query)
	if err != nil {
		return err
	}
	rows, err := stmt.QueryContext(ctx, s.dialect.bind(values)...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := row(rows.Scan); errors.Is(err, errEnough) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return rows.Err()
}

// one scans the first row, or returns ErrNotFound.
func (s *statements) one(ctx context.Context, query string, values args, dest ...any) error {
	result := ErrNotFound
	err := s.each(ctx, query, values, func(scan scanner) error {
		result = scan(dest...)
		return errEnough
	})
	if err != nil {
		return err
	}
	return result
}

// list returns every row, scanned into the places that fields names.
func list[T any](ctx context.Context, s *statements, query string, values args, fields func(*T) args) ([]T, error) {
	var all []T
	err := s.each(ctx, query, values, func(scan scanner) error {
		var zero T
		all = append(all, zero)
		return scan(fields(&all[len(all)-1])...)
	})
	return all, err
}

// itself is the fields function of a query with one column.
func itself[T any](v *T) args { return args{v} }
