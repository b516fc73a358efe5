package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"github.com/leadline/leadline/internal/app"
	"github.com/leadline/leadline/internal/intake"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/service"
)

// commitTime is under the ten seconds after which the least patient sender hangs up.
const commitTime = 8 * time.Second

// outcome is what became of a submission.
type outcome string

const (
	accepted  outcome = "accepted"
	duplicate outcome = "duplicate"
	// rejected submissions gave no lead, and are kept with the reason.
	rejected outcome = "rejected"
	ignored  outcome = "ignored"
)

// receipt answers a submission.
type receipt struct {
	Status outcome `json:"status"`
	Batch  int64   `json:"batch,omitempty"`
	Reason string  `json:"reason,omitempty"`
}

// errNotAdmitted explains a readable lead that the service stored as a reject.
var errNotAdmitted = errors.New("the pipeline file excludes this lead, or the person was forgotten")

func receiptOf(stored ledger.Receipt, reason string) receipt {
	switch {
	case stored.Submission == 0:
		return receipt{rejected, stored.Batch, cmp.Or(reason, errNotAdmitted.Error())}
	case stored.Repeat:
		return receipt{Status: duplicate, Batch: stored.Batch}
	}
	return receipt{Status: accepted, Batch: stored.Batch}
}

// submit goes on when the caller hangs up, since not every sender tries again.
func (a *API) submit(r *http.Request, sub service.Submission) (ledger.Receipt, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), commitTime)
	defer cancel()
	return a.service.Submit(ctx, sub)
}

// hook is one form's address.
type hook struct {
	api    *API
	form   app.Form
	reader *intake.Form
	// page is nil unless the form is public.
	page *page
}

// hooks are the forms by name.
type hooks map[string]*hook

func (a *API) hooks() (hooks, error) {
	proxies, err := a.service.TrustedProxies()
	all, errs := hooks{}, []error{err}
	for _, form := range a.service.Forms {
		h := &hook{api: a, form: form}
		if h.reader, err = a.service.FormReader(form); err != nil {
			errs = append(errs, fmt.Errorf("forms.%s: %w", form.Name, err))
		}
		if form.Kind == intake.HTML {
			h.page = &page{form: form, proxies: proxies}
		}
		all[form.Name] = h
	}
	return all, errors.Join(errs...)
}

var errNoForm = refuse(http.StatusNotFound, errors.New("the pipeline file has no form of this name"))

func (all hooks) post(w http.ResponseWriter, r *http.Request) error {
	h := all[r.PathValue("name")]
	switch {
	case h == nil:
		return errNoForm
	case h.page != nil:
		return h.page.serve(w, r, h.take)
	}
	got, err := h.take(w, r)
	if err == nil {
		reply(w, http.StatusOK, got) // always 200: some senders count any other status as a failure
	}
	return err
}

func (all hooks) preflight(w http.ResponseWriter, r *http.Request) error {
	h := all[r.PathValue("name")]
	switch {
	case h == nil:
		return errNoForm
	case h.page == nil:
		return refuse(http.StatusForbidden, errors.New("only a form of kind html takes posts from a browser"))
	}
	return h.page.preflight(w, r)
}

// take verifies, reads and commits one post.
func (h *hook) take(w http.ResponseWriter, r *http.Request) (receipt, error) {
	body, err := readBody(w, r)
	if err != nil {
		return receipt{}, err
	}
	post := intake.Post{URL: h.address(r), Header: r.Header, Body: body, At: time.Now()}
	if err := h.reader.Verify(post); err != nil {
		h.api.service.Log.WarnContext(r.Context(), "a post failed verification", slog.String("form", h.form.Name), slog.Any("error", err))
		return receipt{}, refuse(http.StatusUnauthorized, err)
	}
	got := receipt{Status: ignored}
	if entry := h.reader.Read(post); !entry.Ignored {
		stored, err := h.api.submit(r, service.Submission{Source: h.form.Name, Lead: entry.Lead, Once: entry.ID, Reason: entry.Reason, Text: entry.Text})
		if err != nil {
			return receipt{}, err
		}
		if got = receiptOf(stored, entry.Reason); entry.Reason != "" {
			h.api.service.Log.WarnContext(r.Context(), "a submission gave no lead and is kept with the batch's rejects",
				slog.String("form", h.form.Name), slog.Int64("batch", stored.Batch))
		}
	}
	h.api.metrics.submission(h.form.Name, got.Status)
	return got, nil
}

// address returns what the sender posted to, which a proxy may have rewritten. Senders use https.
func (h *hook) address(r *http.Request) *url.URL {
	u := url.URL{Scheme: "https", Host: r.Host, Path: r.URL.Path, RawQuery: r.URL.RawQuery}
	if h.form.URL != "" {
		public, _ := url.Parse(h.form.URL) // checked at start
		u.Scheme, u.Host, u.Path = public.Scheme, public.Host, public.Path
	}
	return &u
}
