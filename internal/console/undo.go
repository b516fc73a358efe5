package console

import (
	"context"
	"net/http"

	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/service"
)

type undoView struct {
	Batch ledger.Batch
	// Undoing is nil until the destinations have been read.
	Undoing *service.Undoing
	Done    bool
}

// confirmUndo answers at once. The page then asks for the plan, which takes as long as the CRM does.
func confirmUndo(w http.ResponseWriter, r *http.Request, b ledger.Batch) error {
	return render(w, r, "undo", undoView{Batch: b})
}

func (c *Console) planUndo(w http.ResponseWriter, r *http.Request, b ledger.Batch) error {
	plan, err := c.service.PlanUndo(r.Context(), b.ID)
	if err != nil {
		return err
	}
	return render(w, r, "undo", undoView{Batch: b, Undoing: &plan})
}

func (c *Console) undo(w http.ResponseWriter, r *http.Request, b ledger.Batch) error {
	// Closing the tab must not leave the CRM half restored.
	done, err := c.service.Undo(context.WithoutCancel(r.Context()), b.ID)
	if err != nil {
		return err
	}
	return render(w, r, "undo", undoView{b, &done, true})
}
