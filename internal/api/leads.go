package api

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/leadline/leadline/internal/intake"
	"github.com/leadline/leadline/internal/service"
	"github.com/leadline/leadline/lead"
)

// The names of the API's batches.
const (
	apiSource   = "api"
	quietSource = "api enrich"
)

// How many seconds enrich waits for a record.
const (
	usualWait   = 30
	longestWait = 300
)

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

func (a *API) showLead(w http.ResponseWriter, r *http.Request) error {
	story, err := a.service.Show(r.Context(), r.PathValue("email"))
	if err == nil {
		reply(w, http.StatusOK, story)
	}
	return err
}

// enrich is the pipeline as a function: it answers with the record and delivers nothing.
func (a *API) enrich(w http.ResponseWriter, r *http.Request) error {
	wait, err := number(r, "wait", usualWait, longestWait)
	if err != nil {
		return err
	}
	sub, err := a.readLead(w, r)
	if err != nil {
		return err
	}
	sub.Source, sub.Quiet = quietSource, true
	stored, err := a.submit(r, sub)
	if err != nil {
		return err
	}
	a.metrics.submission(sub.Source, receiptOf(stored, "").Status)
	if stored.Submission == 0 {
		return refuse(http.StatusUnprocessableEntity, errNotAdmitted)
	}
	ctx, cancel := context.WithTimeout(r.Context(), time.Duration(wait)*time.Second)
	defer cancel()
	defer context.AfterFunc(a.stopping, cancel)()
	switch record, err := a.service.Await(ctx, stored); {
	case err != nil:
		return err
	case record.Status == lead.Failed:
		return refuse(http.StatusBadGateway, errors.New(strings.Join(record.Notes, "; ")))
	case record.Status == lead.Waiting:
		w.Header().Set("Location", "/api/v1/leads/"+url.PathEscape(sub.Lead.Email))
		reply(w, http.StatusAccepted, record)
	default:
		reply(w, http.StatusOK, record)
	}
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
		sub.Once = entry.ID
	}
	return sub, nil
}
