package e2e

import (
	"testing"

	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/service"
	"github.com/leadline/leadline/internal/testserver"
)

// cluster points the site at a PostgreSQL and a Redis of its own.
func (s *site) cluster() {
	s.env["LEADLINE_REDIS_URL"], s.env["LEADLINE_DATABASE_URL"] = testserver.Redis(s.t), testserver.Postgres(s.t)
	s.env["LEADLINE_API_TOKEN"] = apiToken
}

func (s *site) workers(n int) (started []*process) {
	for range n {
		started = append(started, s.start("worker"))
	}
	eventually(s.t, "the workers", func() bool {
		stdout, _ := s.run(0, "status", "--json")
		return decode[service.Status](s.t, stdout).Workers >= n
	})
	return started
}

func TestThreeWorkersShareOneBudget(t *testing.T) {
	s := newSite(t, toHubSpot+"budget: {daily_credits: 100}")
	s.cluster()
	old := s.workers(3)
	equal(t, "enriched", s.enrich(3, s.list(1500, 750)).Enriched, 200)
	equal(t, "credits", s.apollo.Credits(), 100)

	s.configure(toHubSpot + "budget: {daily_credits: 1000}")
	for _, p := range old {
		p.kill()
	}
	s.workers(3)
	eventually(t, "the rest", func() bool { return s.hubspot.Count("contacts") == 1500 })
	equal(t, "credits", s.apollo.Credits(), 750)
	equal(t, "model calls", len(s.model.Prompts()), 750)
}

func TestThreeWorkersShareOneRateLimit(t *testing.T) {
	s := newSite(t, "limits: {apollo: 5, model: 0}")
	s.cluster()
	s.apollo.Misbehave(fake.Faults{PerSecond: 8}) // three limiters of their own would pass this at once
	s.workers(3)
	equal(t, "enriched", s.enrich(0, s.list(600, 600)).Enriched, 600)
	if calls, throttled := s.apollo.Calls(); throttled > 2 {
		t.Errorf("%d of %d calls were throttled", throttled, calls)
	}
	equal(t, "credits", s.apollo.Credits(), 600)
}
