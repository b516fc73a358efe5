package api

import (
	"errors"
	"net/http"

	"github.com/leadline/leadline/internal/intake"
	"github.com/leadline/leadline/internal/service"
)

// apiSource names the batches of leads that the API was given.
const apiSource = "api"

func (a *API) addLead(w http.ResponseWriter, r *http.Request) error {
	sub, err := a.readLead(w, r)
	if err != nil {
		return err
	}
	stored, err := a.submit(r, sub)
	if err != nil {
		return err
	}
	got := receiptOf(stored, "")
	a.metrics.submission(apiSource, got.Status)
	reply(w, http.StatusOK, got)
	return nil
}

// readLead refuses what a form would keep as a reject, since this caller can be told.
func (a *API) readLead(w http.ResponseWriter, r *http.Request) (service.Submission, error) {
	body, err := readBody(w, r)
	if err != nil {
		return service.Submission{}, err
	}
	entry := a.leads.Read(intake.Post{Header: r.Header, Body: body})
	if entry.Reason != "" {
		return service.Submission{}, refuse(http.StatusUnprocessableEntity, errors.New(entry.Reason))
	}
	sub := service.Submission{Source: apiSource, Lead: entry.Lead}
	sub.Lead.Source = sub.Lead.Extra["source"]
	delete(sub.Lead.Extra, "source")
	if r.Header.Get("Idempotency-Key") != "" {
		sub.Once = r.Pattern + " " + entry.ID
	}
	return sub, nil
}
