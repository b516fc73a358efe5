package bench

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/leadline/leadline/internal/fake"
)

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}}

// post sends a demo request, and reports whether it was acknowledged.
func post(base, email string) bool {
	req, _ := http.NewRequest(http.MethodPost, base+"/hooks/demo", strings.NewReader(`{"email":"`+email+`","first_name":"Pat","last_name":"Lee"}`))
	req.Header.Set("Authorization", "Bearer "+fake.Key)
	req.Header.Set("Content-Type", "application/json")
	resp, err := client.Do(req)
	if err != nil {
		return false
	}
	defer resp.Body.Close()
	_, _ = io.Copy(io.Discard, resp.Body)
	return resp.StatusCode == http.StatusOK
}

func address(n int) string { return fmt.Sprintf("p%d@co%d.example", n, n/3) }

// BenchmarkWebhookBurst sends requests over 64 connections as fast as they are acknowledged, while the workers run.
func BenchmarkWebhookBurst(b *testing.B) {
	const requests, connections = 20_000, 64
	for _, store := range []string{"sqlite", "postgres"} {
		b.Run(store, func(b *testing.B) {
			r := newRig(b, toHubSpot+noLimits+demoForm)
			if store == "postgres" {
				r.cluster()
			}
			r.realistic(0, 0, 0)
			_, base := r.start("serve")
			var next atomic.Int64
			var senders sync.WaitGroup
			start := time.Now()
			for range connections {
				senders.Go(func() {
					for n := next.Add(1); n <= requests; n = next.Add(1) {
						if !post(base, address(int(n))) {
							b.Error("a request was refused")
						}
					}
				})
			}
			senders.Wait()
			b.ReportMetric(requests/time.Since(start).Seconds(), "acknowledged/s")
			r.contacts(requests)
			b.ReportMetric(requests/time.Since(start).Seconds(), "completed/s")
		})
	}
}

// BenchmarkWebhookSteady sends 500 requests a second, whether or not earlier ones have been answered.
func BenchmarkWebhookSteady(b *testing.B) {
	r := newRig(b, toHubSpot+noLimits+demoForm)
	r.realistic(0, 0, 0)
	_, base := r.start("serve")
	times := make([]time.Duration, 10_000)
	var senders sync.WaitGroup
	for n, start := 0, time.Now(); n < len(times); n++ {
		time.Sleep(time.Until(start.Add(time.Duration(n) * 2 * time.Millisecond)))
		i, sent := n, time.Now()
		senders.Go(func() {
			if !post(base, address(i)) {
				b.Error("a request was refused")
			}
			times[i] = time.Since(sent)
		})
	}
	senders.Wait()
	r.contacts(len(times))
	b.ReportMetric(percentileMillis(times, 50), "p50-ms")
	b.ReportMetric(percentileMillis(times, 99), "p99-ms")
}

// BenchmarkDemoRequestBehindAList measures what we add to the vendors' own latency, from the
// webhook to Slack, while a list saturates the rate limits. Every other company is in that list.
func BenchmarkDemoRequestBehindAList(b *testing.B) {
	r := newRig(b, toHubSpot+"  slack:\n"+demoForm)
	r.realistic(16, 50, 10)
	r.list(50_000, 16_667)
	_, base := r.start("serve")
	upload := r.command("enrich", "leads.csv")
	r.must(upload.Start())
	b.Cleanup(func() { _ = upload.Wait() })
	r.await(func() bool { return r.hubspot.Count("contacts") > 0 })
	added := make([]time.Duration, 40)
	for i := range added {
		time.Sleep(rand.N(200 * time.Millisecond))
		domain := fmt.Sprintf("%s%d.example", []string{"co", "new"}[i%2], 9000+i)
		sent := time.Now()
		post(base, "demo@"+domain)
		r.await(func() bool { return len(r.slack.Messages()) > i })
		added[i] = time.Since(sent) - apolloTakes - modelTakes
	}
	b.ReportMetric(percentileMillis(added, 50), "p50-added-ms")
	b.ReportMetric(percentileMillis(added, 95), "p95-added-ms")
}

// BenchmarkIdle starts the service on a new ledger and leaves it alone.
func BenchmarkIdle(b *testing.B) {
	const watched = 30 * time.Second
	r := newRig(b, toHubSpot+"  slack:\n"+demoForm)
	start := time.Now()
	service, _ := r.start("serve")
	b.ReportMetric(time.Since(start).Seconds(), "start-s")
	before := cpuTime(service)
	time.Sleep(watched)
	b.ReportMetric(100*(cpuTime(service)-before).Seconds()/watched.Seconds(), "%-of-a-core")
	b.ReportMetric(megabytes(service, "VmRSS"), "MB")
}

// BenchmarkKills kills the service 100 times under load, and counts the acknowledged leads that never arrive.
func BenchmarkKills(b *testing.B) {
	r := newRig(b, toHubSpot+noLimits+demoForm)
	var mu sync.Mutex
	var acknowledged []string
	var next atomic.Int64
	for range 100 {
		service, base := r.start("serve")
		var senders sync.WaitGroup
		for range 4 {
			senders.Go(func() {
				for email := address(int(next.Add(1))); post(base, email); email = address(int(next.Add(1))) {
					mu.Lock()
					acknowledged = append(acknowledged, email)
					mu.Unlock()
				}
			})
		}
		time.Sleep(20*time.Millisecond + rand.N(200*time.Millisecond))
		r.must(service.Process.Kill())
		senders.Wait()
	}
	r.run("retry")
	lost := 0
	for _, email := range acknowledged {
		if r.hubspot.Contact(email) == nil {
			lost++
		}
	}
	b.ReportMetric(float64(len(acknowledged)), "acknowledged")
	b.ReportMetric(float64(lost), "lost")
	b.ReportMetric(float64(r.hubspot.Writes()-r.hubspot.Count("contacts")), "repeated-writes")
}
