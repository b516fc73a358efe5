package ledger

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/testserver"
	"github.com/leadline/leadline/lead"
)

// suite is one test's view of a new database. Two ledgers on it stand for two processes.
type suite struct {
	*testing.T
	*Ledger
	other  *Ledger
	reopen func() (*Ledger, error)
	ctx    context.Context
}

var cases = map[string]func(suite){
	"an import resumes without repeats":         importResumes,
	"a redelivery changes nothing":              redelivery,
	"each job is leased once":                   leasedOnce,
	"colleagues travel together":                colleagues,
	"a lost lease stores nothing":               lostLease,
	"outcomes are per job":                      outcomes,
	"one address is in one delivery at a time":  exclusiveDeliveries,
	"an older view does not replace a newer":    versions,
	"a key is claimed once":                     claims,
	"a budget is never exceeded":                budgets,
	"the journal keeps what it is given":        journal,
	"a failing write spares its neighbours":     groupCommit,
	"several callers make one refresh":          revisits,
	"announcements are queued once":             announcements,
	"a ledger from a later release is declined": laterRelease,
}

func TestSQLite(t *testing.T) {
	runSuite(t, func(t *testing.T) func() (*Ledger, error) {
		dir := t.TempDir()
		return func() (*Ledger, error) { return OpenSQLite(t.Context(), dir) }
	})
}

func TestPostgres(t *testing.T) {
	server, n := testserver.Postgres(t), 0
	runSuite(t, func(t *testing.T) func() (*Ledger, error) {
		conn := must(pgx.Connect(t.Context(), server))
		defer conn.Close(t.Context())
		n++
		must(conn.Exec(t.Context(), fmt.Sprintf("CREATE DATABASE case%d", n)))
		return func() (*Ledger, error) {
			return OpenPostgres(t.Context(), strings.Replace(server, "/postgres?", fmt.Sprintf("/case%d?", n), 1))
		}
	})
}

func runSuite(t *testing.T, create func(*testing.T) func() (*Ledger, error)) {
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		t.Run(name, func(t *testing.T) {
			reopen := create(t)
			var both [2]*Ledger
			var opening sync.WaitGroup
			for i := range both {
				opening.Go(func() { both[i] = must(reopen()) })
			}
			opening.Wait()
			defer both[0].Close()
			defer both[1].Close()
			cases[name](suite{t, both[0], both[1], reopen, t.Context()})
		})
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (s suite) ok(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s suite) want(what string, got, want any) {
	s.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func people(n, domains int) (rows []Arrival) {
	for i := range n {
		domain := fmt.Sprintf("co%d.example", i%domains)
		rows = append(rows, Arrival{Line: i + 2, Domain: domain, Lead: lead.Lead{Email: fmt.Sprintf("p%d@%s", i, domain)}})
	}
	return rows
}

func (s suite) list(rows []Arrival) Backlog {
	b, _, err := s.OpenBatch(s.ctx, Batch{Cause: crm.List, Digest: fmt.Sprint(time.Now().UnixNano()), Rows: len(rows)})
	s.ok(err)
	s.ok(s.Import(s.ctx, b, rows))
	must(s.Move(s.ctx, b.ID, Running, Importing))
	return Backlog{Batch: b.ID, Queue: Enrich}
}

// take leases everything that is due, as an outcome in which all went well.
func (s suite) take(b Backlog) (o Outcome) {
	for _, lease := range must(s.Take(s.ctx, "me", b, Chunking{Jobs: 1000}, 1)) {
		jobs := must(s.Jobs(s.ctx, lease))
		o = Outcome{Lease: lease, Jobs: jobs, Errs: make([]error, len(jobs))}
	}
	return o
}

func results(o Outcome, tier lead.Tier, destinations ...string) (all []Enrichment) {
	for i, job := range o.Jobs {
		e := Enrichment{Version: job.Submission, CheckedAt: time.Now(), Destinations: destinations}
		if value := i; o.Errs[i] == nil {
			e.Record = &lead.Record{Lead: lead.Lead{Email: job.Email}, Domain: "x", Status: lead.Enriched, Score: lead.Score{Value: &value, Tier: tier}}
		}
		all = append(all, e)
	}
	return all
}

func importResumes(s suite) {
	rows := append(people(40, 40), Arrival{Line: 99, Reason: "no email address", Text: "nul \x00 and \xff"})
	b, _, _ := s.OpenBatch(s.ctx, Batch{Cause: crm.List, Digest: "file"})
	s.ok(s.Import(s.ctx, b, rows[:25]))
	s.want("backlogs while importing", len(must(s.Backlogs(s.ctx))), 0)
	again, resumed, err := s.other.OpenBatch(s.ctx, Batch{Cause: crm.List, Digest: "file"})
	s.ok(errors.Join(err, s.other.Import(s.ctx, again, rows)))
	s.want("resumed", resumed, true)
	s.want("stages", must(s.Stages(s.ctx, b.ID)), []Stage{{Enrich, 40, 0, 0}})
	s.want("rejects", len(must(s.Rejects(s.ctx, b.ID, 0, 10))), 1)
}

func redelivery(s suite) {
	form, a := Batch{Cause: crm.Request, Digest: "demo"}, people(1, 1)[0]
	for i, once := range []string{"s-1", "s-1", "s-2"} {
		a.Once = once
		s.want("repeat", must(s.Submit(s.ctx, form, a)).Repeat, i == 1)
	}
	s.want("touches", len(must(s.Story(s.ctx, a.Lead.Email)).Touches), 2)
	s.want("batches", len(must(s.Batches(s.ctx, 99, 99))), 1)
	var together sync.WaitGroup
	for i := range 60 {
		together.Go(func() {
			r := must(s.Submit(s.ctx, form, Arrival{Lead: a.Lead, Once: fmt.Sprint("t-", i%6)}))
			s.want("stored", r.Submission > 0, true)
		})
	}
	together.Wait()
	s.want("rows after a burst of repeats", must(s.Batch(s.ctx, 1)).Rows, 8)
	s.want("live", must(s.Backlogs(s.ctx))[0].Live, true)
}

func leasedOnce(s suite) {
	b := s.list(people(500, 500))
	var mu sync.Mutex
	var taken []int64
	var wg sync.WaitGroup
	for _, l := range []*Ledger{s.Ledger, s.other, s.Ledger, s.other} {
		wg.Go(func() {
			for range 50 {
				for _, lease := range must(l.Take(s.ctx, "me", b, Chunking{Jobs: 7}, 1)) {
					mu.Lock()
					taken = append(taken, lease.Jobs...)
					mu.Unlock()
				}
			}
		})
	}
	wg.Wait()
	s.want("taken", len(taken), 500)
	s.want("distinct", len(slices.Compact(slices.Sorted(slices.Values(taken)))), 500)
}

func colleagues(s suite) {
	leases := must(s.Take(s.ctx, "me", s.list(people(30, 10)), Chunking{Jobs: 100, Companies: 4}, 9))
	s.want("chunks", []int{len(leases[0].Jobs), len(leases[1].Jobs), len(leases[2].Jobs)}, []int{12, 12, 6})
}

func lostLease(s suite) {
	b := s.list(people(3, 3))
	first := s.take(b)
	s.ok(s.Renew(s.ctx, first.Lease))
	s.ok(s.write(s.ctx, func(t *tx) error { t.exec(`UPDATE leases SET expires = 1`); return nil }))
	s.ok(s.other.Tend(s.ctx, Worker{ID: "other"}))
	second := s.take(b)
	s.want("renewal", s.Renew(s.ctx, first.Lease), ErrLeaseLost)
	s.want("late result", s.SaveRecords(s.ctx, first, results(first, lead.Cold, "crm")), ErrLeaseLost)
	s.ok(s.SaveRecords(s.ctx, second, results(second, lead.Hot, "crm")))
	s.want("stages", must(s.Stages(s.ctx, b.Batch)), []Stage{{Enrich, 3, 3, 0}, {"crm", 3, 0, 0}})
	s.want("tiers", must(s.Tiers(s.ctx, b.Batch)), "map[hot:3]")
	s.want("best", must(s.Best(s.ctx, b.Batch, 1))[0].Lead.Email, "p2@co2.example")
	s.want("leases", len(must(s.Leases(s.ctx))), 0)
}

func outcomes(s suite) {
	b := s.list(people(5, 5))
	o := s.take(b)
	o.Errs = []error{nil, fault.BadRow("bad"), fault.TryAgain("later"), fault.NeedsPerson("apollo", "no credit"), context.Canceled}
	s.ok(s.SaveRecords(s.ctx, o, results(o, lead.Hot)))
	var statuses []lead.Status
	for r, err := range s.BatchRecords(s.ctx, b.Batch) {
		s.ok(err)
		statuses = append(statuses, r.Status)
	}
	s.want("statuses", statuses, "[enriched failed waiting waiting waiting]")
	waiting, failed, err := s.Unfinished(s.ctx, b.Batch)
	s.want("unfinished", []any{waiting, failed, err}, "[3 1 <nil>]")
	s.want("troubles", len(must(s.Troubles(s.ctx, 0))), 2)
	s.want("parked", must(s.Pauses(s.ctx, b.Batch))[0].Leads, 1)

	s.want("failed before the retry", must(s.Retry(s.ctx, 0)), 1)
	s.ok(s.EndPauses(s.ctx))
	s.want("due again", len(s.take(b).Jobs), 4)
	s.want("pauses", len(must(s.Pauses(s.ctx, 0))), 0)
}

func exclusiveDeliveries(s suite) {
	var queues [2]Backlog
	for i := range queues {
		b := s.list(people(2+i, 1))
		o := s.take(b)
		s.ok(s.SaveRecords(s.ctx, o, results(o, lead.Hot, "crm")))
		queues[i] = Backlog{Batch: b.Batch, Queue: "crm"}
	}
	first := s.take(queues[0])
	s.want("serial", len(must(s.Take(s.ctx, "me", queues[1], Chunking{Jobs: 9, Serial: true}, 1))), 0)
	s.want("beside the first", len(s.take(queues[1]).Jobs), 1)
	s.ok(s.Finish(s.ctx, first))
	s.want("after it", len(s.take(queues[1]).Jobs), 2)
}

func versions(s suite) {
	rows := people(1, 1)
	rows[0].Lead.Title, rows[0].Lead.Company = "Buyer", "Oak"
	slow := s.take(s.list(rows))
	rows[0].Lead.Title, rows[0].Lead.Company = "CEO", ""
	quick := s.take(s.list(rows))
	s.ok(errors.Join(s.SaveRecords(s.ctx, quick, results(quick, lead.Hot)), s.SaveRecords(s.ctx, slow, results(slow, lead.Cold))))
	email := rows[0].Lead.Email
	s.want("tier", must(s.Records(s.ctx, []string{email}))[email].Score.Tier, lead.Hot)
	person := must(s.People(s.ctx, []string{email}))[email].Lead
	s.want("merged", person.Title+" "+person.Company, "CEO Oak")
}

func order(keys ...string) enrich.Order {
	o := enrich.Order{Account: enrich.Account{Vendor: "apollo", Step: "company"}, Seen: map[string]time.Time{}, Most: enrich.Cost{Credits: 1}}
	for _, key := range keys {
		o.Seen[key] = time.Time{}
	}
	return o
}

func claims(s suite) {
	mine, theirs := s.Cache(1, Budget{}), s.other.Cache(1, Budget{})
	s.want("first claim", must(mine.Claim(s.ctx, order("a", "b"))), "[a b]")
	s.want("second claim", must(theirs.Claim(s.ctx, order("a", "b", "c"))), "[c]")
	s.ok(mine.Settle(s.ctx, enrich.Receipt{Claimed: []string{"a", "b"}, Values: map[string][]byte{"a": []byte("1")}}))
	s.want("claim from an outdated read", must(theirs.Claim(s.ctx, order("a", "b"))), "[b]")
	entries, renewal := must(theirs.Get(s.ctx, []string{"a", "b"})), order()
	renewal.Seen["a"] = entries["a"].SavedAt
	s.want("entries", []any{len(entries), string(entries["a"].Value)}, "[1 1]")
	s.want("claim on a stale entry", must(theirs.Claim(s.ctx, renewal)), "[a]")
}

func budgets(s suite) {
	budget := Budget{Credits: new(3.0)}
	mine, theirs := s.Cache(1, budget), s.other.Cache(1, budget)
	buy := func(c Cache, credits float64, keys ...string) {
		s.ok(c.Settle(s.ctx, enrich.Receipt{Account: order().Account, Claimed: keys, Cost: enrich.Cost{Calls: 1, Credits: credits}}))
	}
	s.want("within the budget", must(mine.Claim(s.ctx, order("a", "b", "c", "d"))), "[a b c]")
	s.want("while that is in flight", must(theirs.Claim(s.ctx, order("e"))), "[]")
	buy(mine, 2, "a", "b", "c") // one was a free miss
	s.want("what came back", must(theirs.Claim(s.ctx, order("e", "f"))), "[e]")
	buy(theirs, 1, "e")
	_, err := mine.Claim(s.ctx, order("f"))
	s.want("spent", fault.Is(err, fault.KindWait), true)
	s.want("credits", must(s.BatchSpend(s.ctx, 1))[0].Credits, 3)
	s.want("today's", must(s.DailySpend(s.ctx, time.Now()))[0].Calls, 2)
}

func journal(s suite) {
	entry := &crm.Entry{Store: "crm", Key: "a", Created: true, Changes: []crm.Change{{Field: "f", New: "ü\x00"}}}
	s.ok(s.Save(s.ctx, []*crm.Entry{entry, {Store: "other", Key: "a"}}))
	entry.Confirmed, entry.RemoteID = true, "7"
	s.ok(s.Save(s.ctx, []*crm.Entry{entry}))
	s.want("entries", must(s.other.Entries(s.ctx, "crm", []string{"a", "b"})), map[string][]crm.Entry{"a": {*entry}})
}

func groupCommit(s suite) {
	var wg sync.WaitGroup
	for i := range 100 {
		wg.Go(func() {
			err := s.write(s.ctx, func(t *tx) error {
				if t.exec(`INSERT INTO meta (key, value) VALUES (?, 'test')`, fmt.Sprint(i)); i%10 == 0 {
					t.exec(`INSERT INTO meta (key, value) VALUES ('id', 'taken')`)
				}
				return nil
			})
			s.want("refused", err != nil, i%10 == 0)
		})
	}
	wg.Wait()
	var n int
	s.ok(s.reader.one(s.ctx, `SELECT COUNT(*) FROM meta WHERE value = 'test'`, nil, &n))
	s.want("stored", n, 90)
}

func revisits(s suite) {
	o := s.take(s.list(people(6, 6)))
	stored := results(o, lead.Hot)
	stored[4].CheckedAt, stored[1].CheckedAt = time.Now().AddDate(0, 0, -100), time.Now().AddDate(0, 0, -20)
	s.ok(s.SaveRecords(s.ctx, o, stored))
	stale := Selection{Before: time.Now().AddDate(0, 0, -90), ThinBefore: time.Now().AddDate(0, 0, -14)}
	var wg sync.WaitGroup
	for _, l := range []*Ledger{s.Ledger, s.other, s.other} {
		wg.Go(func() { s.want("batch", must(l.Revisit(s.ctx, Batch{Cause: crm.Refresh, Digest: "r"}, stale)).ID, 2) })
	}
	wg.Wait()
	s.want("rows", must(s.Batch(s.ctx, 2)).Rows, 2)
	oldest := must(s.Take(s.ctx, "me", Backlog{Batch: 2, Queue: Enrich}, Chunking{Jobs: 1}, 1))[0]
	s.want("oldest first", must(s.Jobs(s.ctx, oldest))[0].Email, "p4@co4.example")
	_, err := s.Revisit(s.ctx, Batch{Digest: "none"}, Selection{Email: "nobody"})
	s.want("nothing selected", err, ErrNotFound)

	s.ok(s.SetLastTick(s.ctx, time.UnixMilli(5000)))
	s.want("tick", must(s.other.LastTick(s.ctx)).UnixMilli(), 5000)
}

func announcements(s suite) {
	b := s.list(people(1, 1))
	for _, err := range []error{fault.NeedsPerson("apollo", "no credit"), fault.NeedsPerson("apollo", "no credit"), fault.BadRow("bad"), nil} {
		o := s.take(b)
		o.Errs[0], o.Announcers = err, []string{"slack"}
		s.ok(errors.Join(s.SaveRecords(s.ctx, o, results(o, lead.Hot)), s.EndPauses(s.ctx)))
		must(s.Retry(s.ctx, 0))
	}
	s.want("an alert and a digest", must(s.Stages(s.ctx, b.Batch))[1].Total, 2)

	r := must(s.Submit(s.ctx, Batch{Cause: crm.Request, Destinations: []string{"slack"}}, people(1, 1)[0]))
	for _, age := range []time.Duration{time.Hour, -time.Hour, -time.Hour} {
		s.ok(s.AnnounceStuck(s.ctx, "slack", time.Now().Add(-age)))
	}
	early := s.take(Backlog{Batch: r.Batch, Queue: "slack"})
	s.want("early", []any{early.Jobs[0].Kind, must(s.Stages(s.ctx, r.Batch))[1].Total}, "[early 1]")
}

func laterRelease(s suite) {
	s.ok(s.write(s.ctx, func(t *tx) error {
		t.exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, TRUE)`)
		return nil
	}))
	_, err := s.reopen()
	s.want("error", strings.Contains(fmt.Sprint(err), "upgrade Leadline"), true)
}
