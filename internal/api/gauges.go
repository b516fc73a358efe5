package api

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// ledgerGauges reads the state of the whole installation, which every process reports alike.
// With an error it holds only leadline_ledger_up, since a zero would pass for good news.
func (a *API) ledgerGauges(ctx context.Context) (*prometheus.Registry, error) {
	ctx, cancel := context.WithTimeout(ctx, commitTime)
	defer cancel()
	registry := prometheus.NewRegistry()
	gauge := func(name, help string, labels ...string) *prometheus.GaugeVec {
		return promauto.With(registry).NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, labels)
	}
	up := gauge("leadline_ledger_up", "Whether the ledger could be read.").WithLabelValues()
	l := a.service.Ledger
	queues, errQueues := l.Queues(ctx)
	pauses, errPauses := l.Pauses(ctx, 0)
	spend, errSpend := l.DailySpend(ctx, time.Now())
	workers, errWorkers := l.Workers(ctx)
	if err := errors.Join(errQueues, errPauses, errSpend, errWorkers); err != nil {
		return registry, err
	}
	up.Set(1)
	gauge("leadline_workers", "Processes that are running workers.").WithLabelValues().Set(float64(len(workers)))

	backlog := gauge("leadline_backlog_leads", "Leads still to do in running batches.", "lane", "queue")
	failed := gauge("leadline_failed_leads", "Leads that failed and wait for `leadline retry`.", "lane", "queue")
	oldest := gauge("leadline_oldest_lead_seconds", "Age of the oldest lead still to do.", "lane", "queue")
	for _, q := range queues {
		lane, age := "bulk", 0.0
		if q.Live {
			lane = "live"
		}
		if !q.Oldest.IsZero() {
			age = time.Since(q.Oldest).Seconds()
		}
		backlog.WithLabelValues(lane, q.Name).Set(float64(q.Open))
		failed.WithLabelValues(lane, q.Name).Set(float64(q.Failed))
		oldest.WithLabelValues(lane, q.Name).Set(age)
	}

	paused := gauge("leadline_paused_leads", "Leads that wait for a paused vendor or budget.", "vendor", "kind")
	for _, p := range pauses {
		paused.WithLabelValues(p.Vendor, string(p.Kind)).Set(float64(p.Leads))
	}
	credits := gauge("leadline_spend_today_credits", "Credits spent since midnight UTC.", "vendor")
	usd := gauge("leadline_spend_today_usd", "US dollars spent since midnight UTC.", "vendor")
	for _, s := range spend {
		credits.WithLabelValues(s.Vendor).Add(s.Credits)
		usd.WithLabelValues(s.Vendor).Add(s.USD)
	}
	return registry, nil
}
