package ledger

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"time"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/lead"
)

// Forgotten is the reason on a rejected row whose person asked to be erased.
const Forgotten = "this person asked to be forgotten"

// ErrInFlight means that a worker has the job in hand, and will store its outcome shortly.
var ErrInFlight = errors.New("work is in flight")

// Erasure says what Erase found.
type Erasure struct {
	Submissions int `json:"submissions"`
	// Copies are the records at destinations that we had values for. They stay.
	Copies []Copy `json:"copies,omitempty"`
}

// Copy is a record at a destination.
type Copy struct {
	Store    string `json:"store"`
	RemoteID string `json:"remote_id"`
}

// Erase deletes a person's own rows. While a worker has them in hand, and so could
// store them again, it only drops their other jobs and returns ErrInFlight.
func (l *Ledger) Erase(ctx context.Context, email string) (e Erasure, err error) {
	emails := []string{email}
	var inFlight bool
	err = l.write(ctx, func(t *tx) error {
		t.release(`expires < ?`, t.now)
		t.dropJobs(emails)
		if inFlight = t.one(`SELECT 1 FROM jobs WHERE email = ? AND lease IS NOT NULL`, args{email}, new(int)); inFlight {
			return nil
		}
		e.Copies = listIn(t, `SELECT DISTINCT store, remote_id FROM journal WHERE key = ? AND remote_id <> ''
			AND changes NOT IN ('null', '[]') AND store NOT LIKE '%/links' ORDER BY store, remote_id`,
			args{email}, func(c *Copy) args { return args{&c.Store, &c.RemoteID} })
		erased := t.erase(emails)
		// Each submission becomes a blank reject, so that its batch still adds up and a redelivery is still known.
		for _, s := range erased {
			t.exec(`INSERT INTO rejects (batch_id, line, reason, text, once_key, created_at) VALUES (?, 0, ?, '', ?, ?)`, s.batch, Forgotten, orNull(s.once), t.now)
			t.exec(`UPDATE batches SET rejected = rejected + 1 WHERE id = ?`, s.batch)
		}
		e.Submissions = len(erased)
		return nil
	})
	if err == nil && inFlight {
		err = ErrInFlight
	}
	return e, err
}

// Expire erases the people who were last handed in before a time, and rejected rows
// that are as old. It spares whoever is still on their way. It returns the number of people.
func (l *Ledger) Expire(ctx context.Context, before time.Time) (people int, err error) {
	type row struct {
		id    int64
		email string
		at    time.Time
	}
	// Ids rise with time, so the walk ends at the first young row and needs no index.
	for after, more := int64(0), true; more; {
		rows, err := list(ctx, l.reader, `SELECT id, email, created_at FROM submissions WHERE id > ? ORDER BY id LIMIT ?`,
			args{after, pageSize}, func(r *row) args { return args{&r.id, &r.email, timeIn{&r.at}} })
		var emails []string
		for _, r := range rows {
			if after = r.id; r.at.Before(before) {
				emails = append(emails, r.email)
			}
		}
		n := 0
		if more = len(emails) == pageSize; err == nil && len(emails) > 0 {
			n, err = l.expire(ctx, emails, before)
		}
		if people += n; err != nil {
			return people, err
		}
	}
	var rejects int
	err = l.write(ctx, func(t *tx) error {
		rejects = t.exec(`DELETE FROM rejects WHERE created_at < ?`, before)
		return nil
	})
	if err == nil && people+rejects > 0 {
		err = l.checkpoint(ctx)
	}
	return people, err
}

func (l *Ledger) expire(ctx context.Context, emails []string, before time.Time) (n int, err error) {
	err = l.write(ctx, func(t *tx) error {
		old := listIn(t, `SELECT email FROM submissions WHERE email IN (?*) GROUP BY email HAVING MAX(created_at) < ?`, args{emails, before}, itself[string])
		if n = len(old); n == 0 {
			return nil
		}
		waiting := listIn(t, `SELECT DISTINCT email FROM jobs j JOIN batches b ON b.id = j.batch_id
			WHERE email IN (?*) AND (lease IS NOT NULL OR NOT failed AND state <> 'cancelled')`, args{old}, itself[string])
		old = slices.DeleteFunc(old, func(email string) bool { return slices.Contains(waiting, email) })
		t.dropJobs(old)
		t.erase(old)
		n = len(old)
		return nil
	})
	return n, err
}

// dropJobs deletes the jobs of these people that no worker has in hand, and takes them off their stages.
func (t *tx) dropJobs(emails []string) {
	type job struct {
		batch  int64
		queue  string
		failed bool
	}
	for _, j := range listIn(t, `DELETE FROM jobs WHERE email IN (?*) AND lease IS NULL RETURNING batch_id, queue, failed`,
		args{emails}, func(j *job) args { return args{&j.batch, &j.queue, &j.failed} }) {
		stage := Stage{Queue: j.queue, Total: -1}
		if j.failed {
			stage.Failed = -1
		}
		t.count(j.batch, stage)
	}
}

type erasedSubmission struct {
	batch int64
	once  string
	lead  lead.Lead
}

// erase deletes what is stored under these addresses, and the paid replies that are about them.
func (t *tx) erase(emails []string) []erasedSubmission {
	erased := listIn(t, `DELETE FROM submissions WHERE email IN (?*) RETURNING batch_id, COALESCE(once_key, ''), lead`,
		args{emails}, func(s *erasedSubmission) args { return args{&s.batch, &s.once, jsonIn{&s.lead}} })
	keys := t.keysAbout(emails)
	for _, s := range erased {
		keys = append(keys, enrich.MessageKey(s.lead.Message))
	}
	t.exec(`DELETE FROM cache WHERE key IN (?*)`, keys)
	t.exec(`UPDATE holds SET key = '' WHERE key IN (?*)`, keys)
	t.exec(`DELETE FROM leads WHERE email IN (?*)`, emails)
	t.exec(`DELETE FROM history WHERE email IN (?*)`, emails)
	t.exec(`DELETE FROM journal WHERE key IN (?*)`, emails)
	return erased
}

// personalKey matches the cache key of a reply about one person, such as person/ADDRESS or brief/ADDRESS/DIGEST.
var personalKey = regexp.MustCompile(`^[a-z]+/([^@]+@[^/]+)`)

func (t *tx) keysAbout(emails []string) []string {
	sorted, keys := slices.Sorted(slices.Values(emails)), []string{}
	for _, key := range listIn(t, `SELECT key FROM cache WHERE key LIKE '%@%'`, nil, itself[string]) {
		if owner := personalKey.FindStringSubmatch(key); owner != nil {
			if _, found := slices.BinarySearch(sorted, owner[1]); found {
				keys = append(keys, key)
			}
		}
	}
	return keys
}
