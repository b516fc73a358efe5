package ledger

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/internal/testserver"
	"github.com/leadline/leadline/lead"
)

func TestBrowse(t *testing.T) {
	for name, open := range map[string]func(*testing.T) (*Ledger, error){
		"SQLite":     func(t *testing.T) (*Ledger, error) { return OpenSQLite(t.Context(), t.TempDir()) },
		"PostgreSQL": func(t *testing.T) (*Ledger, error) { return OpenPostgres(t.Context(), testserver.Postgres(t)) },
	} {
		t.Run(name, func(t *testing.T) {
			s := suite{T: t, Ledger: must(open(t)), ctx: t.Context()}
			defer s.Close()
			pagesAreTheSortedSelection(s)
			largeSelectionsAreBounded(s)
			activityComesFromCounts(s)
		})
	}
}

func (s suite) storeRecords(records []lead.Record) {
	rows := make([]args, len(records))
	for i, r := range records {
		rows[i] = args{r.Lead.Email, r.Domain, r.Lead.Source, string(r.Status), string(r.Score.Tier), r.Score.Value, false, 1, 1, 1, encode(r)}
	}
	s.ok(s.write(s.ctx, func(t *tx) error {
		t.insert(`INSERT INTO leads (email, domain, source, status, tier, score, thin, version, checked_at, created_at, record) VALUES ?*`, rows)
		return nil
	}))
}

func (s suite) browseAll(f Filter, limit int) (emails []string, pages int) {
	for cursor := int64(0); pages == 0 || cursor != 0; pages++ {
		page := must(s.Browse(s.ctx, f, cursor, limit))
		for _, r := range page.Records {
			emails = append(emails, r.Lead.Email)
		}
		cursor = page.Next
	}
	return emails, pages
}

func pagesAreTheSortedSelection(s suite) {
	random := rand.New(rand.NewPCG(7, 7))
	records := make([]lead.Record, 300)
	for i := range records {
		r := &records[i]
		r.Domain = oneOf(random, "ab.example", "a-b.example", "co.example")
		r.Lead = lead.Lead{Email: fmt.Sprintf("%s%d@%s", oneOf(random, "ab", "a.b", "é"), i, r.Domain), Source: oneOf(random, "Expo", "demo", "Fair")}
		r.Status, r.Score.Tier = oneOf(random, RecordStatuses()...), oneOf(random, lead.Tiers()...)
		if r.Score.Tier != lead.Unrated {
			r.Score.Value = new(oneOf(random, 0, 40, 100))
		}
	}
	s.storeRecords(records)
	s.want("sources", slices.Sorted(slices.Values(must(s.Sources(s.ctx, 10)))), []string{"Expo", "Fair", "demo"})
	slices.Reverse(records)
	score := func(r lead.Record) int { return *cmp.Or(r.Score.Value, new(-1)) }
	for range 100 {
		f := Filter{
			Prefix: oneOf(random, "", "", "", "a", "a.", "é1", "co"), Source: oneOf(random, "", "Expo"), Newest: oneOf(random, true, false),
			Tier: oneOf(random, "", "", lead.Hot, lead.Unrated), Status: oneOf(random, "", lead.NotFound),
		}
		selected := slices.DeleteFunc(slices.Clone(records), func(r lead.Record) bool {
			return !strings.HasPrefix(r.Lead.Email, f.Prefix) && !strings.HasPrefix(r.Domain, f.Prefix) || cmp.Or(f.Source, r.Lead.Source) != r.Lead.Source ||
				cmp.Or(f.Tier, r.Score.Tier) != r.Score.Tier || cmp.Or(f.Status, r.Status) != r.Status
		})
		if !f.Newest {
			slices.SortStableFunc(selected, func(a, b lead.Record) int { return score(b) - score(a) })
		}
		var want []string
		for _, r := range selected {
			want = append(want, r.Lead.Email)
		}
		got, _ := s.browseAll(f, 10+random.IntN(40))
		s.want(fmt.Sprintf("%+v", f), got, want)
	}
	s.list(people(5, 2))
	waiting, _ := s.browseAll(Filter{Status: lead.Waiting, Prefix: "co0"}, 2)
	s.want("waiting", waiting, []string{"p4@co0.example", "p2@co0.example", "p0@co0.example"})
}

func largeSelectionsAreBounded(s suite) {
	before, _ := s.browseAll(Filter{Source: "Expo", Newest: true}, 500)
	later := make([]lead.Record, walkLimit)
	for i := range later {
		later[i] = lead.Record{Lead: lead.Lead{Email: fmt.Sprintf("z%d@z.example", i), Source: "Later"}}
	}
	s.storeRecords(later)
	after, pages := s.browseAll(Filter{Source: "Expo", Newest: true}, 500)
	s.want("leads behind a page's worth of others", after, before)
	s.want("pages", pages, 2)
	s.want("a wide search is capped", must(s.Browse(s.ctx, Filter{Prefix: "z"}, 0, 1)).Capped, true)
	s.want("a narrow one is not", must(s.Browse(s.ctx, Filter{Prefix: "z123"}, 0, 1)).Capped, false)
}

func activityComesFromCounts(s suite) {
	receipt := must(s.Submit(s.ctx, Batch{Cause: crm.Request, Source: "demo", Digest: "demo"}, Arrival{Reason: "no address"}))
	form := must(s.LatestFormDay(s.ctx, "demo"))
	s.want("the form's day", args{form.Batch, form.Rejected, form.Last.IsZero()}, args{receipt.Batch, 1, false})
	list := must(s.Batch(s.ctx, 1))
	s.want("leads on the list's day", must(s.Activity(s.ctx, time.Time{})).Daily[day(list.CreatedAt)], 5)
	must(s.Move(s.ctx, list.ID, Paused, Running))
	s.want("held batches", len(must(s.HeldBatches(s.ctx, 10))), 1)
}

func oneOf[T any](random *rand.Rand, values ...T) T { return values[random.IntN(len(values))] }
