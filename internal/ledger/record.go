package ledger

import (
	"context"
	"time"

	"github.com/leadline/leadline/lead"
)

// Person is all that someone has said about themselves: their submissions, the newer laid over the older.
type Person struct {
	Lead lead.Lead
	// Version is the newest of those submissions.
	Version int64
}

// People returns the people with these addresses.
func (l *Ledger) People(ctx context.Context, emails []string) (map[string]Person, error) {
	people := make(map[string]Person, len(emails))
	err := l.reader.each(ctx, `SELECT id, lead FROM submissions WHERE email IN (?*) ORDER BY id`, args{emails}, func(scan scanner) error {
		var p Person
		err := scan(&p.Version, jsonIn{&p.Lead})
		people[p.Lead.Email] = Person{p.Lead.Fill(people[p.Lead.Email].Lead), p.Version}
		return err
	})
	return people, err
}

// Submissions returns leads as they were given, by submission id.
func (l *Ledger) Submissions(ctx context.Context, ids []int64) (map[int64]lead.Lead, error) {
	given := make(map[int64]lead.Lead, len(ids))
	err := l.reader.each(ctx, `SELECT id, lead FROM submissions WHERE id IN (?*)`, args{ids}, func(scan scanner) error {
		var p Person
		err := scan(&p.Version, jsonIn{&p.Lead})
		given[p.Version] = p.Lead
		return err
	})
	return given, err
}

// Stored is a current record and the newest submission that it includes.
type Stored struct {
	lead.Record
	Version int64
}

// Records returns the current records of these addresses.
func (l *Ledger) Records(ctx context.Context, emails []string) (map[string]*Stored, error) {
	records := make(map[string]*Stored, len(emails))
	err := l.reader.each(ctx, `SELECT version, record FROM leads WHERE email IN (?*)`, args{emails}, func(scan scanner) error {
		r := new(Stored)
		err := scan(&r.Version, jsonIn{&r.Record})
		records[r.Lead.Email] = r
		return err
	})
	return records, err
}

// Enrichment is the pipeline's outcome for one job.
type Enrichment struct {
	// Record is nil when there is nothing to store.
	Record  *lead.Record
	Version int64
	// CheckedAt is the age of its facts, by which a refresh picks it. Zero leaves that as it was.
	CheckedAt time.Time
	Changes   []lead.Change
	// Destinations get a job for it.
	Destinations []string
}

// SaveRecords ends a lease on the pipeline's queue. Records and their deliveries commit together.
func (l *Ledger) SaveRecords(ctx context.Context, o Outcome, results []Enrichment) error {
	encoded := make([]string, len(results)) // outside the write, which others wait for
	for i, e := range results {
		if e.Record != nil {
			encoded[i] = encode(e.Record)
		}
	}
	lease := o.Lease
	return l.finish(ctx, o, func(t *tx, live bool) {
		var leads, history, deliveries []args
		tiers, queued, stored := map[lead.Tier]int{}, map[string]int{}, map[string]bool{}
		for i, e := range results {
			r := e.Record
			if r == nil {
				continue
			}
			tiers[r.Score.Tier]++
			for _, queue := range e.Destinations {
				deliveries = append(deliveries, args{lease.Batch, queue, r.Lead.Email, o.Jobs[i].Submission, t.now})
				queued[queue]++
			}
			if stored[r.Lead.Email] {
				continue
			}
			stored[r.Lead.Email] = true
			leads = append(leads, args{r.Lead.Email, r.Domain, r.Lead.Source, string(r.Status), string(r.Score.Tier), r.Score.Value,
				r.Company.Thin(), e.Version, e.CheckedAt, t.now, encoded[i]})
			if len(e.Changes) > 0 {
				history = append(history, args{r.Lead.Email, lease.Batch, t.now, encode(e.Changes)})
			}
		}
		// A slow list must not put an older view of a person over their demo request.
		t.insert(`INSERT INTO leads (email, domain, source, status, tier, score, thin, version, checked_at, created_at, record) VALUES ?*
			ON CONFLICT (email) DO UPDATE SET domain = excluded.domain, source = excluded.source, status = excluded.status, tier = excluded.tier,
			score = excluded.score, thin = excluded.thin, version = excluded.version, record = excluded.record,
			checked_at = COALESCE(NULLIF(excluded.checked_at, 0), leads.checked_at)
			WHERE leads.version <= excluded.version`, leads)
		t.insert(`INSERT INTO history (email, batch_id, at, changes) VALUES ?*`, history)
		t.insert(`INSERT INTO jobs (batch_id, queue, email, submission_id, due) VALUES ?*`, deliveries)
		for queue, n := range queued {
			t.count(lease.Batch, Stage{Queue: queue, Total: n})
		}
		for tier, n := range tiers {
			t.exec(`INSERT INTO tiers (batch_id, tier, n) VALUES (?, ?, ?) ON CONFLICT (batch_id, tier) DO UPDATE SET n = tiers.n + excluded.n`,
				lease.Batch, string(tier), n)
		}
		if !live {
			t.digest(o)
		}
	})
}
