package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sys/unix"

	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/service"
	"github.com/leadline/leadline/internal/testserver"
)

var (
	seed   = flag.Uint64("seed", 1, "seed of the fault tests")
	rounds = flag.Int("rounds", 1, "how often the fault tests cause each fault")
)

// chaos is a service under a stream of demo requests and a list, with unreliable vendors.
type chaos struct {
	*site
	random  *rand.Rand
	service *process
	base    atomic.Value
	// crashes counts the faults that can lose a call in flight.
	crashes int

	mu           sync.Mutex
	acknowledged []string
	refused      int
}

const (
	listed, listedCompanies = 300, 100
	requestCompanies        = 40
)

func newChaos(t *testing.T) *chaos {
	c := &chaos{site: newSite(t, toHubSpot+demoForm), random: rand.New(rand.NewPCG(*seed, 0))}
	c.apollo.Misbehave(fake.Faults{Fail: 0.1, PerSecond: 50})
	c.model.Misbehave(fake.Faults{Fail: 0.1})
	c.hubspot.Misbehave(fake.Faults{Fail: 0.1, Lose: 0.1})
	c.hubspot.Edit("p0@co0.example", map[string]string{"industry": "Typed by a person"})
	return c
}

func (c *chaos) restart() {
	if c.service != nil {
		c.service.kill()
		c.crashes++
	}
	var base string
	c.service, base = c.serve()
	c.base.Store(base)
}

func TestFaultsOnOneMachine(t *testing.T) {
	c := newChaos(t)
	c.restart()
	c.withstand(c.restart, c.restart, func() {
		// No file may grow past nothing, so every write fails as on a full disk.
		limit := func(bytes uint64) {
			if err := unix.Prlimit(c.service.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil); err != nil {
				t.Fatal(err)
			}
		}
		limit(0)
		c.awaitRefusals()
		limit(unix.RLIM_INFINITY)
	})
}

func TestFaultsOnSeveralMachines(t *testing.T) {
	c := newChaos(t)
	queue, database := testserver.StartRedis(t), testserver.StartPostgres(t)
	c.env["LEADLINE_REDIS_URL"], c.env["LEADLINE_DATABASE_URL"] = queue.URL, database.URL
	c.restart()
	workers := []*process{c.start("worker"), c.start("worker"), c.start("worker")}
	c.withstand(c.restart, func() {
		i := c.random.IntN(len(workers))
		workers[i].kill()
		workers[i], c.crashes = c.start("worker"), c.crashes+1
	}, func() {
		options, _ := redis.ParseURL(queue.URL)
		client := redis.NewClient(options)
		defer client.Close()
		if err := client.FlushAll(t.Context()).Err(); err != nil {
			t.Fatal(err)
		}
	}, func() {
		queue.Stop()
		c.awaitRequests()
		queue.Start()
	}, func() {
		database.Stop()
		c.awaitRefusals()
		database.Start()
	})
}

// withstand causes the faults in a seeded order under load, then checks the five promises.
func (c *chaos) withstand(faults ...func()) {
	c.t.Logf("seed %d", *seed)
	file := c.list(listed, listedCompanies)
	upload := c.start("enrich", file)
	eventually(c.t, "the list", func() bool { return c.apollo.Credits() > 0 })
	upload.kill()

	var stop atomic.Bool
	var load sync.WaitGroup
	defer load.Wait()
	defer stop.Store(true)
	load.Go(func() {
		for n, pace := 0, time.Tick(20*time.Millisecond); !stop.Load(); <-pace {
			if c.send(fmt.Sprintf("r%d@asks%d.example", n, n%requestCompanies)) {
				n++ // else it is sent again, as a form's sender would
			}
		}
	})
	for range *rounds {
		for _, i := range c.random.Perm(len(faults)) {
			c.awaitRequests()
			faults[i]()
		}
	}
	c.awaitRequests()
	stop.Store(true)
	load.Wait()
	c.checkPromises(file)
}

func (c *chaos) send(email string) bool {
	req, _ := http.NewRequest(http.MethodPost, c.base.Load().(string)+"/hooks/demo", strings.NewReader(`{"email":"`+email+`","title":"CEO"}`))
	req.Header.Set("Authorization", "Bearer "+formSecret)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return false
	}
	defer resp.Body.Close()
	c.mu.Lock()
	defer c.mu.Unlock()
	if resp.StatusCode == http.StatusOK {
		c.acknowledged = append(c.acknowledged, email)
	} else {
		c.refused++
	}
	return resp.StatusCode == http.StatusOK
}

func (c *chaos) counts() (acknowledged, refused int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.acknowledged), c.refused
}

func (c *chaos) awaitRequests() {
	before, _ := c.counts()
	more := 5 + c.random.IntN(20)
	eventually(c.t, "more requests", func() bool { now, _ := c.counts(); return now >= before+more })
}

func (c *chaos) awaitRefusals() {
	_, before := c.counts()
	eventually(c.t, "refusals", func() bool { _, now := c.counts(); return now >= before+10 })
}

func (c *chaos) checkPromises(file string) {
	t := c.t
	for _, v := range []*fake.Vendor{c.apollo.Vendor, c.model.Vendor, c.hubspot.Vendor} {
		v.Misbehave(fake.Faults{})
	}
	// No accepted lead is lost, and it resumes by itself.
	for i := range listed {
		c.acknowledged = append(c.acknowledged, fmt.Sprintf("p%d@co%d.example", i, i%listedCompanies))
	}
	for _, email := range c.acknowledged {
		eventually(t, email, func() bool { return c.hubspot.Contact(email)["leadline_tier"] != "" })
	}
	t.Logf("%d leads acknowledged and delivered, over %d crashes", len(c.acknowledged), c.crashes)

	// The CRM is never damaged. One request may have been stored whose answer was lost.
	if extra := c.hubspot.Count("contacts") - len(c.acknowledged); extra > 1 || c.hubspot.Writes() > len(c.acknowledged)+1 {
		t.Errorf("%d contacts too many, and %d writes", extra, c.hubspot.Writes())
	}
	equal(t, "a person's value", c.hubspot.Contact("p0@co0.example")["industry"], "Typed by a person")

	// Nothing is bought twice, but for calls in flight at a crash.
	for domain, n := range c.apollo.Asked() {
		if n > 1+c.crashes {
			t.Errorf("%s was bought %d times over %d crashes", domain, n, c.crashes)
		}
	}
	credits, calls := c.apollo.Credits(), len(c.model.Prompts())
	c.enrich(0, file)
	equal(t, "bought by a second upload", [2]int{c.apollo.Credits() - credits, len(c.model.Prompts()) - calls}, [2]int{})

	// Every score can be repeated.
	stdout, _ := c.run(0, "rescore", "--dry-run", "--json")
	plan := decode[service.RescorePlan](t, stdout)
	equal(t, "tiers that a rescore would change", len(plan.Moves)+plan.Undecided, 0)

	// A demo request never waits behind a list, here one whose calls all hang.
	hold := make(chan struct{})
	defer close(hold)
	asked, _ := c.apollo.Calls()
	c.apollo.Misbehave(fake.Faults{Hold: hold})
	c.start("enrich", c.list(3000, 3000))
	eventually(t, "the long list", func() bool { now, _ := c.apollo.Calls(); return now > asked+10 })
	equal(t, "acknowledged", c.send("last@asks0.example"), true)
	eventually(t, "the last request", func() bool { return c.hubspot.Contact("last@asks0.example") != nil })
}
