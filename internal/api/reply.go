package api

import (
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/leadline/leadline/internal/ledger"
)

// handler writes the answer, or returns an error before it has written anything.
type handler func(http.ResponseWriter, *http.Request) error

// refusal is an error that the caller may read.
type refusal struct {
	status int
	error
}

func refuse(status int, err error) error { return refusal{status, err} }

// problem is the body of every error.
type problem struct {
	Error string `json:"error"`
}

// serve answers a route's errors, and counts and logs its requests.
// The log names the route and never the path, which can hold an address or a secret.
func (a *API) serve(route route) http.HandlerFunc {
	return func(raw http.ResponseWriter, r *http.Request) {
		start, w := time.Now(), &recorder{ResponseWriter: raw, status: http.StatusOK}
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		if err := route.handle(w, r); err != nil {
			refused := classify(err)
			if refused.status == http.StatusServiceUnavailable {
				w.Header().Set("Retry-After", "5")
			}
			if fromVisitor(r) {
				show(w, refused.status, "Your request was not sent", "Sorry, "+refused.Error()+".")
			} else {
				reply(w, refused.status, problem{refused.Error()})
			}
			// Why input was refused can quote it, so only our own failures are spelled out.
			if _, theirs := errors.AsType[refusal](err); theirs || refused.status < http.StatusInternalServerError {
				a.service.Log.InfoContext(r.Context(), "request refused", slog.String("route", route.pattern), slog.Int("status", w.status))
			} else {
				a.service.Log.ErrorContext(r.Context(), "request failed", slog.String("route", route.pattern), slog.Any("error", err))
			}
		}
		a.metrics.request(route.pattern, w.status, time.Since(start))
	}
}

func classify(err error) refusal {
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused
	}
	if errors.Is(err, ledger.ErrNotFound) {
		return refusal{http.StatusNotFound, ledger.ErrNotFound}
	}
	// Of all statuses, 503 is the one on which every sender that retries does so.
	return refusal{http.StatusServiceUnavailable, errors.New("the service cannot reach its database; try again shortly")}
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // only a caller who has left makes this fail
}

// recorder notes an answer's status.
type recorder struct {
	http.ResponseWriter
	status int
}

func (r *recorder) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

// Unwrap lets http.ResponseController reach the connection.
func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }
