package e2e

import (
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/testserver"
)

func TestMetricsShowWhatWaitsAndWhatWasSpent(t *testing.T) {
	s := newSite(t, demoForm+"budget: {daily_credits: 1}")
	_, base := s.serve()
	for _, email := range []string{"ann@alder.example", "bo@birch.example"} {
		s.wantHTTP(200, "POST", base+"/hooks/demo", formSecret, `{"email":"`+email+`"}`)
		s.settled(base, "ann@alder.example")
	}
	s.wantHTTP(401, "GET", base+"/metrics", "", "")
	var metrics string
	eventually(t, "the pause", func() bool {
		metrics = s.wantHTTP(200, "GET", base+"/metrics", apiToken, "")
		return strings.Contains(metrics, `leadline_paused_leads{kind="wait",vendor="budget.daily_credits"} 1`)
	})
	contains(t, metrics, "leadline_ledger_up 1", "leadline_workers 1",
		`leadline_backlog_leads{lane="live",queue="enrich"} 1`,
		`leadline_oldest_lead_seconds{lane="live",queue="enrich"} `,
		`leadline_spend_today_credits{vendor="apollo"} 1`,
		`leadline_vendor_calls_total{outcome="ok",vendor="apollo"} 1`,
		`leadline_submissions_total{outcome="accepted",source="demo"} 2`,
		`leadline_http_requests_total{route="POST /hooks/{name}",status="200"} 2`)
	equal(t, "the waiting lead has no age", strings.Contains(metrics, `leadline_oldest_lead_seconds{lane="live",queue="enrich"} 0`+"\n"), false)
	equal(t, "an address in the metrics", strings.Contains(metrics, "alder"), false)
}

func TestShutdownAnswersWhoWaitsAndKeepsThePaidReply(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there is no SIGTERM")
	}
	s := newSite(t, "")
	hold := make(chan struct{})
	s.apollo.Misbehave(fake.Faults{Hold: hold})
	p, base := s.serve()
	var waiting sync.WaitGroup
	waiting.Go(func() {
		s.wantHTTP(202, "POST", base+"/api/v1/enrich?wait=300", apiToken, `{"email":"ann@alder.example"}`)
	})
	eventually(t, "the call to Apollo", func() bool { calls, _ := s.apollo.Calls(); return calls > 0 })
	equal(t, "signal", p.Process.Signal(syscall.SIGTERM), nil)
	waiting.Wait()
	close(hold)
	equal(t, "exit", p.Wait(), nil)

	_, base = s.serve()
	s.settled(base, "ann@alder.example")
	equal(t, "look-ups", s.apollo.Asked()["alder.example"], 1)
}

func TestEnrichHandsItsFileToARunningService(t *testing.T) {
	s := newSite(t, toHubSpot+demoForm)
	_, base := s.serve()
	eventually(t, "the workers", func() bool {
		return strings.Contains(s.wantHTTP(200, "GET", base+"/metrics", apiToken, ""), "leadline_workers 1")
	})
	delete(s.env, "DEMO_FORM_SECRET")
	equal(t, "enriched", s.enrich(0, s.list(20, 5)).Enriched, 20)
	contains(t, s.wantHTTP(200, "GET", base+"/metrics", apiToken, ""), `leadline_vendor_calls_total{outcome="ok",vendor="hubspot"}`)
	contains(t, s.wantHTTP(200, "GET", base+"/sign-in", "", ""), "<form")
}

// The processes and servers are those of docker-compose.yml.
func TestServiceAndWorkersOnPostgresAndRedis(t *testing.T) {
	s := newSite(t, toHubSpot+demoForm)
	postgres, redis := testserver.StartPostgres(t), testserver.StartRedis(t)
	s.env["LEADLINE_DATABASE_URL"], s.env["LEADLINE_REDIS_URL"] = postgres.URL, redis.URL
	_, stderr := s.run(1, "serve")
	contains(t, stderr, "set LEADLINE_API_TOKEN")

	_, base := s.serve()
	_, watched := s.listen("worker")
	s.wantHTTP(404, "POST", watched+"/hooks/demo", formSecret, `{"email":"x@fir.example"}`)
	delete(s.env, "LEADLINE_ADDR")
	silent := s.start("worker")
	eventually(t, "three workers", func() bool {
		return strings.Contains(s.wantHTTP(200, "GET", watched+"/metrics", apiToken, ""), "leadline_workers 3")
	})
	equal(t, "a worker without an address listens", listening.MatchString(silent.stderr.String()), false)

	file := s.read(s.list(60, 20))
	s.postFile(201, base, file)
	equal(t, "enriched", s.finishedBatch(base, "1").Enriched, 60)
	s.postFile(200, base, file)
	contains(t, s.wantHTTP(200, "POST", base+"/api/v1/enrich?wait=300", apiToken, `{"email":"cy@cedar.example"}`), `"status":"enriched"`)

	redis.Stop()
	contains(t, s.wantHTTP(200, "GET", base+"/readyz", "", ""), `"queue":"unreachable"`)
	s.wantHTTP(200, "POST", base+"/hooks/demo", formSecret, `{"email":"ann@alder.example"}`)
	contains(t, s.wantHTTP(200, "GET", base+"/metrics", apiToken, ""), `leadline_backlog_leads{lane="live",queue="enrich"} 1`)
	redis.Start()

	postgres.Stop()
	s.wantHTTP(503, "POST", base+"/hooks/demo", formSecret, `{"email":"bo@birch.example"}`)
	s.wantHTTP(503, "GET", base+"/readyz", "", "")
	s.wantHTTP(200, "GET", base+"/healthz", "", "")
	contains(t, s.wantHTTP(200, "GET", base+"/metrics", apiToken, ""), "leadline_ledger_up 0")
	postgres.Start()
	eventually(t, "the sender's retry", func() bool {
		return s.request("POST", base+"/hooks/demo", formSecret, `{"email":"bo@birch.example"}`).status == 200
	})
	eventually(t, "every contact", func() bool { return s.hubspot.Count("contacts") == 62 })
}
