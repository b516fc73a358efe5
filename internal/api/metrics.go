package api

import (
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/leadline/leadline/fault"
)

// Metrics counts what this process does. No label comes from a request, so none holds personal data.
type Metrics struct {
	registry                     *prometheus.Registry
	requests, submissions, calls *prometheus.CounterVec
	requestTimes, callTimes      *prometheus.HistogramVec
}

// NewMetrics returns counters that stand at zero.
func NewMetrics() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return promauto.With(registry).NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	histogram := func(name, help, label string) *prometheus.HistogramVec {
		buckets := prometheus.ExponentialBuckets(0.002, 2.5, 12) // 2 ms to 48 s
		return promauto.With(registry).NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets}, []string{label})
	}
	return &Metrics{
		registry:     registry,
		requests:     counter("leadline_http_requests_total", "Requests answered.", "route", "status"),
		requestTimes: histogram("leadline_http_request_seconds", "Time to answer a request.", "route"),
		submissions:  counter("leadline_submissions_total", "Submissions from forms and the API.", "source", "outcome"),
		calls:        counter("leadline_vendor_calls_total", "Calls to vendors.", "vendor", "outcome"),
		callTimes:    histogram("leadline_vendor_call_seconds", "Time that a vendor took to answer.", "vendor"),
	}
}

// VendorCall is the observer for App.Wire.
func (m *Metrics) VendorCall(vendor string, took time.Duration, err error) {
	outcome := "ok"
	if err != nil {
		outcome = string(fault.Of(err).Kind)
	}
	m.calls.WithLabelValues(vendor, outcome).Inc()
	m.callTimes.WithLabelValues(vendor).Observe(took.Seconds())
}

func (m *Metrics) request(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.requestTimes.WithLabelValues(route).Observe(took.Seconds())
}

func (m *Metrics) submission(source string, o outcome) {
	m.submissions.WithLabelValues(source, string(o)).Inc()
}

func (a *API) scrape(w http.ResponseWriter, r *http.Request) error {
	// This process's counters are still worth having when the ledger is down.
	state, err := a.ledgerGauges(r.Context())
	if err != nil {
		a.service.Log.WarnContext(r.Context(), "could not read the ledger for metrics", slog.Any("error", err))
	}
	promhttp.HandlerFor(prometheus.Gatherers{a.metrics.registry, state}, promhttp.HandlerOpts{}).ServeHTTP(w, r)
	return nil
}
