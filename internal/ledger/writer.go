package ledger

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"slices"
	"time"

	"github.com/leadline/leadline/internal/remote"
)

const (
	// A commit takes in waiting writes for at most this long, which bounds what a demo request waits behind.
	commitWindow = 10 * time.Millisecond
	maxGroup     = 512
	// gatherFor is how long writes that are in no hurry wait for company.
	gatherFor = 5 * time.Millisecond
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
	change  func(*tx) error
	result  chan error
	patient bool
}

// write runs change in a transaction and returns once that is durable. The
// change may run more than once, so it sets what it returns rather than adding to it.
func (l *Ledger) write(ctx context.Context, change func(*tx) error) error {
	return l.writer.submit(ctx, &request{change: change})
}

// writeSoon is write for the many small changes of a list's vendor calls, which are cheaper in larger groups.
func (l *Ledger) writeSoon(ctx context.Context, change func(*tx) error) error {
	return l.writer.submit(ctx, &request{change: change, patient: !remote.IsLive(ctx)})
}

func (w *writer) submit(ctx context.Context, r *request) error {
	r.result = make(chan error, 1)
	select {
	case w.queue <- r:
		return <-r.result
	case <-w.quit:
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
				w.serve(w.gather(first))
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

// gather adds to a patient write those that come soon after, up to the first that is not patient.
func (w *writer) gather(first *request) []*request {
	group := []*request{first}
	if !first.patient {
		return group
	}
	for deadline := time.After(gatherFor); len(group) < maxGroup && group[len(group)-1].patient; {
		select {
		case next := <-w.queue:
			group = append(group, next)
		case <-deadline:
			return group
		}
	}
	return group
}

func (w *writer) serve(group []*request) {
	culprit := -1
	err := w.transact(func(t *tx) error {
		for i, start := 0, time.Now(); i < len(group); i++ {
			if err := t.run(group[i].change); err != nil {
				culprit = i
				return err
			}
			if i == len(group)-1 && len(group) < maxGroup && time.Since(start) < commitWindow {
				select {
				case next := <-w.queue:
					group = append(group, next)
				default:
				}
			}
		}
		return nil
	})
	if culprit < 0 {
		for _, r := range group {
			r.result <- err
		}
		return
	}
	// One change failed, which must not fail those that only shared its commit.
	group[culprit].result <- err
	if others := slices.Delete(group, culprit, culprit+1); len(others) > 0 {
		w.serve(others)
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
