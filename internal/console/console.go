// Package console is the web console: pages rendered on the server over the same
// service as the API and the command line. It keeps nothing between requests but
// its one-time links, so any of several processes can answer any request.
package console

import (
	"embed"
	"net/http"

	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/service"
)

//go:embed assets templates
var files embed.FS

// policy lets a page use the console's own files and nothing else, not even inline code.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Console is the http.Handler of every path that the API and the forms leave.
type Console struct {
	service  service.Service
	sessions *sessions
	handler  http.Handler
}

// New returns a console for a wired service. People sign in with token.
func New(s service.Service, token string) *Console {
	c := &Console{service: s, sessions: newSessions(token, s.Ledger.ID)}
	mux := http.NewServeMux()
	mux.Handle("GET /assets/{file}", http.FileServerFS(files))
	mux.Handle("GET /sign-in", c.handle(c.signInPage))
	mux.Handle("POST /sign-in", c.handle(c.signIn))
	mux.Handle("GET /sign-in/{code}", c.handle(c.signInByLink))
	for pattern, h := range map[string]handler{
		"/":              func(http.ResponseWriter, *http.Request) error { return ledger.ErrNotFound },
		"GET /{$}":       c.overview,
		"POST /retry":    c.retryAll,
		"POST /sign-out": c.signOut,

		"GET /upload":          uploadPage,
		"POST /upload/columns": onUpload(columns),
		"POST /upload/plan":    onUpload(c.plan),
		"POST /upload/start":   onUpload(c.start),

		"GET /batches":                       c.batches,
		"GET /batches/{id}":                  c.onBatch(c.batch),
		"GET /batches/{id}/results/{format}": c.onBatch(c.downloadResults),
		"GET /batches/{id}/rejects":          c.onBatch(c.downloadRejects),
		"POST /batches/{id}/pause":           c.steer(s.Pause),
		"POST /batches/{id}/resume":          c.steer(s.Resume),
		"POST /batches/{id}/retry":           c.steer(c.retry),
		"GET /batches/{id}/cancel":           c.onBatch(c.confirmCancel),
		"POST /batches/{id}/cancel":          c.steer(s.Cancel),
		"GET /batches/{id}/undo":             c.onBatch(confirmUndo),
		"GET /batches/{id}/undo/plan":        c.onBatch(c.planUndo),
		"POST /batches/{id}/undo":            c.onBatch(c.undo),

		"GET /leads":                  c.leads,
		"GET /export/{format}":        c.downloadLeads,
		"GET /leads/{email}":          c.story("lead"),
		"POST /leads/{email}/refresh": c.refreshLead,
		"GET /leads/{email}/forget":   c.story("forget"),
		"POST /leads/{email}/forget":  c.forget,
	} {
		mux.Handle(pattern, c.handle(c.signedIn(h)))
	}
	c.handler = http.NewCrossOriginProtection().Handler(mux)
	return c
}

func (c *Console) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Content-Security-Policy", policy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "same-origin") // a lead's address is in its page's
	h.Set("Cache-Control", "no-store")
	c.handler.ServeHTTP(w, r)
}
