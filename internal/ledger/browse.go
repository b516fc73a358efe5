package ledger

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/leadline/leadline/lead"
)

const (
	// SearchLimit is the most addresses, and the most domains' leads, that a search looks at.
	SearchLimit = 1000
	// walkLimit is the most rows that one page looks at where no index helps.
	walkLimit = 10_000

	// rankKey orders leads by score, then by age, with the unscored last. As one number it is also a cursor.
	rankKey = `(COALESCE(score + 1, 0) * 1000000000000 + id)`
	// facets is spelled so that no index serves it, which leaves the planner the intended one.
	facets = `? IN ('', tier) AND ? IN ('', status) AND ? IN ('', source)`
)

// Filter selects and orders leads. An empty field selects all.
type Filter struct {
	// Prefix is the start of an address or of a company's domain, in lower case.
	Prefix string
	Tier   lead.Tier
	Source string
	// Status, when it is Waiting or Failed, selects leads that have no record yet, newest first.
	Status lead.Status
	// Newest puts the latest first instead of the best.
	Newest bool
}

func (f Filter) facets() args { return args{string(f.Tier), string(f.Status), f.Source} }

// Page is a part of a list of leads. Its cost does not grow with the ledger.
type Page struct {
	Records []lead.Record
	// Next is the cursor of the next page, or 0 at the end. A short page can have one too.
	Next int64
	// Capped is set when the prefix matches more than SearchLimit.
	Capped bool
}

// hit is a selected row and its place in the order, highest first.
type hit struct{ id, key int64 }

func (h *hit) fields() args { return args{&h.id, &h.key} }

// Browse returns up to limit leads after a cursor, which is 0 for the first page.
func (l *Ledger) Browse(ctx context.Context, f Filter, cursor int64, limit int) (page Page, err error) {
	cursor = cmp.Or(cursor, math.MaxInt64)
	load := `SELECT id, record, NULL FROM leads WHERE id IN (?*)`
	var hits []hit
	switch {
	case f.Status == lead.Waiting || f.Status == lead.Failed:
		load = `SELECT j.id, NULL, s.lead FROM jobs j JOIN submissions s ON s.id = j.submission_id WHERE j.id IN (?*)`
		hits, page.Next, err = l.walkJobs(ctx, f, cursor, limit+1)
	case f.Prefix != "":
		hits, page.Capped, err = l.search(ctx, f, cursor, limit+1)
	case f.Newest:
		hits, page.Next, err = l.walk(ctx, "leads", facets, f.facets(), cursor, limit+1)
	default:
		hits, err = l.ranked(ctx, f, cursor, limit+1)
	}
	if err != nil {
		return page, err
	}
	if len(hits) > limit {
		hits, page.Next = hits[:limit], hits[limit-1].key
	}
	ids, byID := make([]int64, len(hits)), make(map[int64]lead.Record, len(hits))
	for i, h := range hits {
		ids[i] = h.id
	}
	err = l.reader.each(ctx, load, args{ids}, func(scan scanner) error {
		id, r := int64(0), lead.Record{Status: f.Status}
		err := scan(&id, jsonIn{&r}, jsonIn{&r.Lead})
		byID[id] = r
		return err
	})
	for _, id := range ids {
		if r, ok := byID[id]; ok {
			page.Records = append(page.Records, r)
		}
	}
	return page, err
}

// ranked merges the best of each tier and status, since an index holds each such group in order.
func (l *Ledger) ranked(ctx context.Context, f Filter, cursor int64, limit int) (hits []hit, err error) {
	query, source := `SELECT id, `+rankKey+` FROM leads WHERE `, args{}
	if f.Source != "" {
		query, source = query+`source = ? AND `, args{f.Source}
	}
	query += `tier = ? AND status = ? AND ` + rankKey + ` < ? ORDER BY ` + rankKey + ` DESC LIMIT ?`
	for _, tier := range chosen(f.Tier, lead.Tiers()) {
		for _, status := range chosen(f.Status, RecordStatuses()) {
			group, err := list(ctx, l.reader, query, slices.Concat(source, args{string(tier), string(status), cursor, limit}), (*hit).fields)
			if err != nil {
				return nil, err
			}
			hits = append(hits, group...)
		}
	}
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Compare(b.key, a.key) })
	return hits, nil
}

// RecordStatuses lists the statuses that a stored record can have.
func RecordStatuses() []lead.Status {
	return []lead.Status{lead.Enriched, lead.NotFound, lead.PersonalEmail}
}

func chosen[T ~string](one T, all []T) []T {
	if one != "" {
		return []T{one}
	}
	return all
}

// search reads on from the prefix in two indexes. It names no upper bound, which would depend on the collation.
func (l *Ledger) search(ctx context.Context, f Filter, cursor int64, limit int) (hits []hit, capped bool, err error) {
	var ids []int64
	for _, column := range []string{"email", "domain"} {
		n := 0
		err := l.reader.each(ctx, `SELECT id, `+column+` FROM leads WHERE `+column+` >= ? ORDER BY `+column+` LIMIT ?`,
			args{f.Prefix, SearchLimit + 1}, func(scan scanner) error {
				var id int64
				var text string
				err := scan(&id, &text)
				if strings.HasPrefix(text, f.Prefix) {
					ids, n = append(ids, id), n+1
				}
				return err
			})
		if err != nil {
			return nil, false, err
		}
		capped = capped || n > SearchLimit
	}
	key := rankKey
	if f.Newest {
		key = "id"
	}
	hits, err = list(ctx, l.reader, `SELECT id, `+key+` AS place FROM leads WHERE id IN (?*) AND `+facets+` AND `+key+` < ? ORDER BY place DESC LIMIT ?`,
		slices.Concat(args{ids}, f.facets(), args{cursor, limit}), (*hit).fields)
	return hits, capped, err
}

func (l *Ledger) walkJobs(ctx context.Context, f Filter, cursor int64, limit int) ([]hit, int64, error) {
	if f.Tier != "" {
		return nil, 0, nil
	}
	length := utf8.RuneCountInString(f.Prefix)
	return l.walk(ctx, "jobs", `queue = 'enrich' AND submission_id > 0 AND failed = ? AND ? IN (SUBSTR(email, 1, ?), SUBSTR(domain, 1, ?))
		AND ? IN ('', (SELECT source FROM batches b WHERE b.id = jobs.batch_id))`, args{f.Status == lead.Failed, f.Prefix, length, length, f.Source}, cursor, limit)
}

// walk tests a table's rows, newest first. If it stops at walkLimit, it returns the cursor to go on from.
func (l *Ledger) walk(ctx context.Context, table, condition string, values args, cursor int64, limit int) (hits []hit, next int64, err error) {
	seen := 0
	err = l.reader.each(ctx, `SELECT id, `+condition+` FROM `+table+` WHERE id < ? ORDER BY id DESC LIMIT ?`,
		slices.Concat(values, args{cursor, walkLimit}), func(scan scanner) error {
			var id int64
			var selected bool
			if err := scan(&id, &selected); err != nil {
				return err
			}
			if selected {
				hits = append(hits, hit{id, id})
			}
			if seen++; seen == walkLimit {
				next = id
			}
			if len(hits) == limit {
				return errEnough
			}
			return nil
		})
	return hits, next, err
}

// Sources lists, in order, the events and forms that leads last came from. It hops through the index instead of scanning it.
func (l *Ledger) Sources(ctx context.Context, limit int) ([]string, error) {
	return list(ctx, l.reader, `WITH RECURSIVE hop (name) AS (
			SELECT MIN(source) FROM leads WHERE source > ''
			UNION ALL SELECT (SELECT MIN(source) FROM leads WHERE source > name) FROM hop WHERE name IS NOT NULL
		) SELECT name FROM hop WHERE name IS NOT NULL LIMIT ?`, args{limit}, itself[string])
}
