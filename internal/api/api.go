// Package api is Leadline over HTTP: form webhooks, the JSON API, health and metrics.
package api

import (
	"context"
	_ "embed"
	"errors"
	"net/http"

	"github.com/leadline/leadline/internal/intake"
	"github.com/leadline/leadline/internal/service"
)

//go:embed openapi.yaml
var openAPI []byte

// API answers for one wired Service.
type API struct {
	service service.Service
	token   string
	metrics *Metrics
	// leads reads the bodies that hold one lead.
	leads *intake.Form
	// stopping ends when the process begins to shut down.
	stopping context.Context
}

// New returns an API that demands token. Requests that only wait are answered when stopping ends.
func New(stopping context.Context, s service.Service, token string, metrics *Metrics) *API {
	return &API{service: s, token: token, metrics: metrics, leads: &intake.Form{Kind: intake.JSON}, stopping: stopping}
}

// route is an operation of openapi.yaml.
type route struct {
	pattern string
	handle  handler
}

func (a *API) operations() []route {
	return []route{
		{"GET /healthz", a.health},
		{"GET /readyz", a.ready},
		{"GET /metrics", a.private(a.scrape)},
	}
}

func (a *API) routes(forms hooks) []route {
	return append(a.operations(),
		route{"POST /hooks/{name}", forms.post},
		route{"OPTIONS /hooks/{name}", forms.preflight},
		route{"GET /api/v1/openapi.yaml", a.private(describe)},
		route{"POST /api/v1/leads", a.private(a.addLead)},
		route{"GET /api/v1/leads/{email}", a.private(a.showLead)},
		route{"POST /api/v1/enrich", a.private(a.enrich)},
		route{"POST /api/v1/batches", a.private(a.addBatch)},
		route{"GET /api/v1/batches", a.private(a.listBatches)},
		route{"GET /api/v1/batches/{id}", a.private(a.showBatch)},
		route{"GET /api/v1/batches/{id}/results", a.private(a.results)},
		route{"GET /api/v1/batches/{id}/rejects", a.private(a.rejects)},
		route{"GET /api/v1/lookups", a.private(a.listLookups)},
		route{"POST /api/v1/lookups/{name}", a.private(a.lookUp)},
	)
}

// Handler serves everything, and leaves the paths that it does not know to console.
func (a *API) Handler(console http.Handler) (http.Handler, error) {
	forms, err := a.hooks()
	if err != nil {
		return nil, err
	}
	own, all := a.mux(a.routes(forms)), http.NewServeMux()
	for _, prefix := range []string{"/hooks/", "/api/", "/healthz", "/readyz", "/metrics"} {
		all.Handle(prefix, own)
	}
	all.Handle("/", console)
	return all, nil
}

// Operations serves only health and metrics.
func (a *API) Operations() http.Handler { return a.mux(a.operations()) }

func (a *API) mux(routes []route) *http.ServeMux {
	mux := http.NewServeMux()
	for _, r := range routes {
		mux.Handle(r.pattern, a.serve(r))
	}
	return mux
}

func (a *API) private(next handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if !intake.HasBearer(r.Header, a.token) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			return refuse(http.StatusUnauthorized, errors.New("send the API token as a bearer token"))
		}
		return next(w, r)
	}
}

func describe(w http.ResponseWriter, _ *http.Request) error {
	w.Header().Set("Content-Type", "application/yaml")
	_, _ = w.Write(openAPI)
	return nil
}
