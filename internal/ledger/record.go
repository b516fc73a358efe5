package ledger

import (
	"context"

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

// Records returns the current records of these addresses.
func (l *Ledger) Records(ctx context.Context, emails []string) (map[string]*lead.Record, error) {
	records := make(map[string]*lead.Record, len(emails))
	err := l.reader.each(ctx, `SELECT record FROM leads WHERE email IN (?*)`, args{emails}, func(scan scanner) error {
		r := new(lead.Record)
		err := scan(jsonIn{r})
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
	Changes []lead.Change
	// Deliveries are the jobs that follow from it.
	Deliveries []Delivery
}

// Delivery is a job to add to a destination's queue.
type Delivery struct {
	Queue, Kind, Note string
}

// SaveRecords ends a lease on the pipeline's queue. Records and their deliveries commit together.
func (l *Ledger) SaveRecords(ctx context.Context, lease Lease, jobs []Job, outcomes []error, results []Enrichment) error {
	encoded := make([]string, len(results)) // outside the write, which others wait for
	for i, e := range results {
		if e.Record != nil {
			encoded[i] = encode(e.Record)
		}
	}
	return l.finish(ctx, lease, jobs, outcomes, func(t *tx) {
		var leads, history, deliveries []args
		tiers, queued, stored := map[lead.Tier]int{}, map[string]int{}, map[string]bool{}
		for i, e := range results {
			r := e.Record
			if r == nil {
				continue
			}
			tiers[r.Score.Tier]++
			for _, d := range e.Deliveries {
				deliveries = append(deliveries, args{lease.Batch, d.Queue, d.Kind, r.Lead.Email, jobs[i].Submission, d.Note, t.now})
				queued[d.Queue]++
			}
			if stored[r.Lead.Email] {
				continue
			}
			stored[r.Lead.Email] = true
			leads = append(leads, args{r.Lead.Email, r.Domain, r.Lead.Source, string(r.Status), string(r.Score.Tier), r.Score.Value,
				r.Company.Thin(), e.Version, t.now, t.now, encoded[i]})
			if len(e.Changes) > 0 {
				history = append(history, args{r.Lead.Email, lease.Batch, t.now, encode(e.Changes)})
			}
		}
		// A slow list must not put an older view of a person over their demo request.
		t.insert(`INSERT INTO leads (email, domain, source, status, tier, score, thin, version, checked_at, created_at, record) VALUES ?*
			ON CONFLICT (email) DO UPDATE SET domain = excluded.domain, source = excluded.source, status = excluded.status, tier = excluded.tier,
			score = excluded.score, thin = excluded.thin, version = excluded.version, checked_at = excluded.checked_at, record = excluded.record
			WHERE leads.version <= excluded.version`, leads)
		t.insert(`INSERT INTO history (email, batch_id, at, changes) VALUES ?*`, history)
		t.insert(`INSERT INTO jobs (batch_id, queue, kind, email, submission_id, note, due) VALUES ?*`, deliveries)
		for queue, n := range queued {
			t.count(lease.Batch, Stage{Queue: queue, Total: n})
		}
		for tier, n := range tiers {
			t.exec(`INSERT INTO tiers (batch_id, tier, n) VALUES (?, ?, ?) ON CONFLICT (batch_id, tier) DO UPDATE SET n = tiers.n + excluded.n`,
				lease.Batch, string(tier), n)
		}
	})
}
