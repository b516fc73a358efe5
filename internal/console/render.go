package console

import (
	"bytes"
	"errors"
	"html/template"
	"net/http"
	"path"
	"strings"

	"github.com/leadline/leadline/internal/ledger"
)

// pages holds each template by its file's name, joined with the layout and the shared parts.
var pages = func() map[string]*template.Template {
	shared := template.Must(template.New("layout.html").Funcs(funcs).ParseFS(files, "templates/shared/*.html"))
	entries, _ := files.ReadDir("templates") // embedded, so it is there
	pages := map[string]*template.Template{}
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".html"); ok {
			pages[name] = template.Must(template.Must(shared.Clone()).ParseFS(files, path.Join("templates", entry.Name())))
		}
	}
	return pages
}()

// notices are shown after a redirect. The address names one, so that no link can put its own words on a page.
var notices = map[string]string{
	"resumed":   "This file was already under way, so its batch goes on.",
	"retried":   "Failed and waiting leads are being tried again.",
	"refreshed": "The lead is being refreshed.",
}

// frame is what the layout needs around a page's own view.
type frame struct {
	// Section is the first part of the path, which marks the navigation.
	Section string
	Notice  string
	View    any
}

func render(w http.ResponseWriter, r *http.Request, page string, view any) error {
	return renderStatus(w, r, http.StatusOK, page, view)
}

func renderStatus(w http.ResponseWriter, r *http.Request, status int, page string, view any) error {
	section, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	var html bytes.Buffer // so that a failure leaves no half page
	if err := pages[page].Execute(&html, frame{section, notices[r.URL.Query().Get("done")], view}); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // the browser has left
	return nil
}

func seeOther(w http.ResponseWriter, r *http.Request, path string) error {
	http.Redirect(w, r, path, http.StatusSeeOther)
	return nil
}

// handler answers a request, or returns an error before it has written anything.
type handler func(http.ResponseWriter, *http.Request) error

// refusal is an error that the user can put right.
type refusal struct{ error }

type errorView struct{ Title, Text string }

func (c *Console) handle(h handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		err := h(w, r)
		if err == nil {
			return
		}
		status, view := http.StatusInternalServerError, errorView{"Something went wrong", err.Error()}
		if errors.Is(err, ledger.ErrNotFound) {
			status, view = http.StatusNotFound, errorView{"Not found", "There is no page, batch or lead at this address."}
		} else if _, ok := errors.AsType[refusal](err); ok {
			status, view.Title = http.StatusUnprocessableEntity, "That did not work"
		} else {
			c.logFailure(r, err)
		}
		if err := renderStatus(w, r, status, "error", view); err != nil {
			http.Error(w, view.Text, status)
		}
	})
}

// logFailure names the route and not the path, which can hold an address.
func (c *Console) logFailure(r *http.Request, err error) {
	if r.Context().Err() == nil {
		c.service.Log.ErrorContext(r.Context(), "a console request failed", "route", r.Pattern, "error", err)
	}
}
