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
		"POST /sign-out": c.signOut,
		"GET /{$}":       c.overview,
		"/":              func(http.ResponseWriter, *http.Request) error { return ledger.ErrNotFound },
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
