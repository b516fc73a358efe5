package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/service"
	"github.com/leadline/leadline/lead"
)

// pageSize is the rows on a page of batches or leads.
const pageSize = 50

func batchPath(id int64) string { return fmt.Sprintf("/batches/%d", id) }

// cursor reads where a page of a list starts. It is 0 for the first.
func cursor(r *http.Request) int64 {
	n, _ := strconv.ParseInt(r.FormValue("from"), 10, 64)
	return n
}

type batchesView struct {
	Rows       []batchRow
	From, Next int64
}

func (c *Console) batches(w http.ResponseWriter, r *http.Request) error {
	v := batchesView{From: cursor(r)}
	batches, err := c.service.Batches(r.Context(), cmp.Or(v.From, math.MaxInt64), pageSize+1)
	if err != nil {
		return err
	}
	if v.Rows = batchRows(batches); len(batches) > pageSize {
		v.Rows, v.Next = v.Rows[:pageSize], batches[pageSize-1].ID
	}
	return render(w, r, "batches", v)
}

// onBatch looks up the batch that the path names.
func (c *Console) onBatch(h func(http.ResponseWriter, *http.Request, ledger.Batch) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		id, _ := strconv.ParseInt(r.PathValue("id"), 10, 64) // no batch is 0
		b, err := c.service.Ledger.Batch(r.Context(), id)
		if err != nil {
			return err
		}
		return h(w, r, b)
	}
}

type batchView struct {
	batchRow
	Progress service.Progress
	Tiers    map[lead.Tier]int
	Spend    []ledger.Spend
	Rejects  []ledger.Reject
	// Best are the best leads of the batch's source, which an index holds in order.
	Best     []lead.Record
	Mark     mark
	TimeLeft string
}

func (c *Console) batch(w http.ResponseWriter, r *http.Request, b ledger.Batch) error {
	const rejectsShown, bestShown = 20, 5
	ctx, store := r.Context(), c.service.Ledger
	var v batchView
	var best ledger.Page
	var errs [6]error
	v.Batch = b
	v.Stages, errs[0] = store.Stages(ctx, b.ID)
	if v.Active() || v.Phase() == "partly_failed" { // the causes take a look at every job that is held up
		v.Progress, errs[1] = c.service.Progress(ctx, b.ID)
	}
	v.Tiers, errs[2] = store.Tiers(ctx, b.ID)
	v.Spend, errs[3] = store.BatchSpend(ctx, b.ID)
	v.Rejects, errs[4] = store.Rejects(ctx, b.ID, 0, rejectsShown)
	if b.Cause.Submitted() {
		best, errs[5] = store.Browse(ctx, ledger.Filter{Source: b.Source}, 0, bestShown)
	}
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	v.Best, v.Mark = best.Records, mark{time.Now(), v.Left()}
	// Time spent standing still says nothing of the pace, so it starts the watch anew.
	if start, ok := parseMark(r.FormValue("mark")); ok && b.State == ledger.Running && len(v.Progress.Pauses) == 0 {
		if left := start.until(v.Mark); left > 0 {
			v.TimeLeft = roughly(left)
		}
		v.Mark = start
	}
	return render(w, r, "batch", v)
}

// steer makes a button of one of the service's actions on a batch.
func (c *Console) steer(action func(context.Context, int64) error) handler {
	return c.onBatch(func(w http.ResponseWriter, r *http.Request, b ledger.Batch) error {
		if err := action(r.Context(), b.ID); err != nil {
			return err
		}
		return seeOther(w, r, batchPath(b.ID))
	})
}

func (c *Console) retry(ctx context.Context, batch int64) error {
	_, err := c.service.Retry(ctx, batch)
	return err
}

func (c *Console) confirmCancel(w http.ResponseWriter, r *http.Request, b ledger.Batch) error {
	return render(w, r, "cancel", b)
}
