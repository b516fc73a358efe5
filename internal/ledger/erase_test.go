package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/lead"
)

func init() {
	maps.Copy(cases, map[string]func(suite){
		"erasing waits for work in flight":     erasesAfterFlight,
		"erasing takes replies and mentions":   erasesEverywhere,
		"a forgotten address can be lifted":    suppression,
		"retention spares the new and pending": retention,
		"an undo finds a batch's records":      visits,
	})
}

func erasesAfterFlight(s suite) {
	b := s.list(people(2, 2))
	o := s.take(b)
	_, err := s.other.Erase(s.ctx, "p0@co0.example")
	s.want("in flight", err, ErrInFlight)
	s.ok(s.SaveRecords(s.ctx, o, results(o, lead.Hot, "hubspot")))
	s.want("submissions", must(s.other.Erase(s.ctx, "p0@co0.example")).Submissions, 1)
	s.want("stages", must(s.Stages(s.ctx, b.Batch)), []Stage{{Enrich, 2, 2, 0}, {"hubspot", 1, 0, 0}})
	s.want("rejected", must(s.Batch(s.ctx, b.Batch)).Rejected, 1)
	s.want("records", len(must(s.Records(s.ctx, []string{"p0@co0.example", "p1@co1.example"}))), 1)
}

func erasesEverywhere(s suite) {
	const email = "r&d_é@alder.example"
	rows := people(2, 2)
	rows[0].Lead = lead.Lead{Email: email, Message: "hello"}
	rows[1].Lead.Extra = map[string]string{"Buyer": "R&D_É@alder.example"}
	b := s.list(append(rows, Arrival{Line: 9, Reason: "cancelled", Text: email + ", Dee"}))
	o := s.take(b)
	o.Errs[1] = fault.BadRow("a duplicate of %s", email)
	s.ok(s.SaveRecords(s.ctx, o, results(o, lead.Hot)))
	s.ok(s.Save(s.ctx, []*crm.Entry{
		{Store: "hubspot/contacts", Key: email, RemoteID: "7", Changes: []crm.Change{{Field: "firstname", New: "Dee"}}},
		{Store: "hubspot/links", Key: email, RemoteID: "7"},
		{Store: "hubspot/companies", Key: "alder.example", Changes: []crm.Change{{Field: "contact", New: email}}},
	}))
	keys := []string{enrich.MessageKey("hello"), enrich.PersonKey(email), "brief/" + email + "/1", enrich.PersonKey("x" + email)}
	cache, receipt := s.Cache(0, Budget{}), enrich.Receipt{Claimed: keys, Values: map[string][]byte{}}
	for _, key := range must(cache.Claim(s.ctx, order(keys...))) {
		receipt.Values[key] = []byte("1")
	}
	s.ok(cache.Settle(s.ctx, receipt))

	s.want("copies", must(s.Erase(s.ctx, email)).Copies, []Copy{{"hubspot/contacts", "7"}})
	s.want("mentions", must(s.Scrub(s.ctx, email)), 4)
	s.want("cache", slices.Collect(maps.Keys(must(cache.Get(s.ctx, keys)))), keys[3:])
	colleague := must(s.Story(s.ctx, "p1@co1.example"))
	s.want("cell and error", colleague.Lead.Extra["Buyer"]+" "+colleague.Pending[0].Error, "[erased] a duplicate of [erased]")
	s.want("rejected row", must(s.Rejects(s.ctx, b.Batch, 0, 1))[0].Text, "")
}

func suppression(s suite) {
	suppressed := func() any {
		return must(s.other.Suppressed(s.ctx, func() []string { return []string{"a@alder.example", "b@alder.example"} }))
	}
	s.want("at first", suppressed(), "map[]")
	s.ok(errors.Join(s.Suppress(s.ctx, "a@alder.example"), s.other.Suppress(s.ctx, "a@alder.example")))
	s.want("forgotten", suppressed(), "map[a@alder.example:true]")
	s.ok(s.Unsuppress(s.ctx, "a@alder.example"))
	s.want("lifted", suppressed(), "map[]")
}

func retention(s suite) {
	rows := people(pageSize+3, 1)
	old := s.list(append(rows, Arrival{Line: 9999, Reason: "no email address"}))
	for o := s.take(old); len(o.Jobs) > 0; o = s.take(old) {
		for i, job := range o.Jobs {
			o.Errs[i] = map[string]error{"p0@co0.example": fault.TryAgain("later"), "p1@co0.example": fault.BadRow("never")}[job.Email]
			o.Jobs[i].Attempts = 10 // so that it is not due again during the test
		}
		s.ok(s.SaveRecords(s.ctx, o, results(o, lead.Hot)))
	}
	s.ok(s.write(s.ctx, func(t *tx) error {
		t.exec(`UPDATE submissions SET created_at = 1`)
		t.exec(`UPDATE rejects SET created_at = 1`)
		return nil
	}))
	o := s.take(s.list(rows[2:3]))
	s.ok(s.SaveRecords(s.ctx, o, results(o, lead.Hot)))

	for _, want := range []int{pageSize + 1, 0} {
		s.want("erased", must(s.Expire(s.ctx, time.Now().Add(-time.Hour))), want)
	}
	left := must(s.People(s.ctx, []string{"p0@co0.example", "p1@co0.example", "p2@co0.example", "p3@co0.example"}))
	s.want("left", slices.Sorted(maps.Keys(left)), "[p0@co0.example p2@co0.example]")
	s.want("rejects", len(must(s.Rejects(s.ctx, old.Batch, 0, 9))), 0)
	s.want("stages", must(s.Stages(s.ctx, old.Batch)), []Stage{{Enrich, pageSize + 2, pageSize + 1, 0}})
}

func visits(s suite) {
	b := s.list(people(1, 1))
	s.ok(s.Save(s.ctx, []*crm.Entry{{Batch: 1, Store: "x", Key: "b"}, {Batch: 1, Store: "x", Key: "a"}, {Batch: 1, Store: "x", Key: "b"}, {Batch: 2, Store: "x", Key: "c"}}))
	s.want("keys", must(s.Visited(s.ctx, 1)), "map[x:[b a]]")
	o := s.take(b)
	s.ok(errors.Join(s.SaveRecords(s.ctx, o, results(o, lead.Hot, "x")), s.Idle(s.ctx, b.Batch)))
	s.take(Backlog{Batch: b.Batch, Queue: "x"})
	s.want("idle", s.Idle(s.ctx, b.Batch), ErrInFlight)
}

// Retention relies on this: it deletes and empties the log, and checks no page.
func TestDeletedRowsLeaveNoCopyInTheFiles(t *testing.T) {
	dir := t.TempDir()
	s := suite{T: t, Ledger: must(OpenSQLite(t.Context(), dir)), ctx: t.Context()}
	defer s.Close()
	random, rows := rand.New(rand.NewPCG(1, 2)), people(1000, 50)
	for i := range rows {
		rows[i].Lead.Email = fmt.Sprintf("%x@alder.example", random.Uint64())
	}
	o := s.take(s.list(rows))
	s.ok(s.SaveRecords(s.ctx, o, results(o, lead.Hot)))
	var erased []string
	for i := 0; i < len(rows); i += 3 {
		erased = append(erased, rows[i].Lead.Email)
	}
	s.ok(errors.Join(s.write(s.ctx, func(t *tx) error { t.erase(erased); return nil }), s.checkpoint(s.ctx)))
	files := slices.Concat(must(os.ReadFile(filepath.Join(dir, "ledger.db"))), must(os.ReadFile(filepath.Join(dir, "ledger.db-wal"))))
	s.want("addresses left", slices.DeleteFunc(erased, func(email string) bool { return !bytes.Contains(files, []byte(email)) }), "[]")
}
