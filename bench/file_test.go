package bench

import (
	"fmt"
	"testing"

	"github.com/leadline/leadline/internal/fake"
)

// BenchmarkFile is the main job with no vendor latency and no rate limit, so it measures our own cost.
func BenchmarkFile(b *testing.B) {
	for _, c := range []struct{ rows, companies int }{{100, 34}, {10_000, 3334}, {10_000, 10_000}, {100_000, 33_334}, {1_000_000, 333_334}} {
		b.Run(fmt.Sprintf("rows=%d/companies=%d", c.rows, c.companies), func(b *testing.B) {
			r := newRig(b, toHubSpot+noLimits)
			r.list(c.rows, c.companies)
			r.report(r.run("enrich", "leads.csv"))
			r.contacts(c.rows)
		})
	}
}

// BenchmarkCluster is the same job on PostgreSQL and Redis.
func BenchmarkCluster(b *testing.B) {
	for _, workers := range []int{1, 3} {
		b.Run(fmt.Sprintf("workers=%d", workers), func(b *testing.B) {
			r := newRig(b, toHubSpot+noLimits)
			r.cluster()
			r.list(10_000, 3334)
			for range workers {
				r.start("worker")
			}
			b.ReportMetric(r.run("enrich", "leads.csv").wall.Seconds(), "wall-s")
			r.contacts(10_000)
		})
	}
}

// BenchmarkCommands times the other commands on a ledger that holds one list.
func BenchmarkCommands(b *testing.B) {
	for _, store := range []string{"sqlite", "postgres"} {
		for _, rows := range []int{100, 10_000} {
			b.Run(fmt.Sprintf("%s/rows=%d", store, rows), func(b *testing.B) {
				r := newRig(b, toHubSpot+noLimits)
				if store == "postgres" {
					r.cluster()
				}
				r.list(rows, rows/3)
				r.run("enrich", "leads.csv")
				took := func(name string, args ...string) { b.ReportMetric(r.run(args...).wall.Seconds(), name+"-s") }
				took("again", "enrich", "leads.csv")
				took("dry-run", "enrich", "leads.csv", "--dry-run")
				took("status", "status")
				took("show", "show", "p7@co7.example")
				took("export", "export", "--out", "all.csv")
				took("xlsx", "export", "--out", "all.xlsx")
				took("undo", "undo", "1", "--yes")
				took("forget", "forget", "p7@co7.example")
				r.write("leadline.yaml", "providers: [apollo]\n"+noLimits+"score: {criteria: [{name: size, points: 5, when: company.employees > 500}]}")
				took("rescore", "rescore") // with no destination, so before delivery
				took("refresh", "refresh", "--older-than", "0")
			})
		}
	}
}

// BenchmarkRateLimited compares a run with the time that the tightest limit, the model's, allows.
func BenchmarkRateLimited(b *testing.B) {
	for name, c := range map[string]struct{ companies, modelLimit int }{"as-published": {3334, 50}, "lower-than-set": {1500, 20}} {
		b.Run(name, func(b *testing.B) {
			r := newRig(b, toHubSpot)
			r.realistic(16, c.modelLimit, 10)
			r.list(3*c.companies, c.companies)
			wall := r.run("enrich", "leads.csv").wall.Seconds()
			r.contacts(3 * c.companies)
			var calls, throttled int
			for _, v := range []*fake.Vendor{r.apollo.Vendor, r.model.Vendor, r.hubspot.Vendor} {
				n, refused := v.Calls()
				calls, throttled = calls+n, throttled+refused
			}
			b.ReportMetric(wall, "wall-s")
			b.ReportMetric(100*(wall*float64(c.modelLimit)/float64(c.companies)-1), "%-over-limit-time")
			b.ReportMetric(100*float64(throttled)/float64(calls), "%-throttled")
		})
	}
}
