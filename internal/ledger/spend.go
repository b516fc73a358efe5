package ledger

import (
	"context"
	"math"
	"time"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/fault"
)

// Budget caps a day's spending. A day is a UTC date, and nil is no cap.
type Budget struct {
	Credits *float64 `json:"daily_credits,omitempty"   yaml:"daily_credits"`
	USD     *float64 `json:"daily_model_usd,omitempty" yaml:"daily_model_usd"`
	// Reserved is the share that this spender must leave for demo requests.
	Reserved float64 `json:"-" yaml:"-"`
}

func (b Budget) set() bool { return b.Credits != nil || b.USD != nil }

func day(t time.Time) string { return t.UTC().Format(time.DateOnly) }

// room returns how many of an order's keys the budget allows. It returns a fault
// only once no call in flight can still hand back what was held for it.
func (t *tx) room(b Budget, order enrich.Order) (int, error) {
	limit, price, column, setting := b.Credits, order.Most.Credits, "credits", "daily_credits"
	if price == 0 {
		limit, price, column, setting = b.USD, order.Most.USD, "usd", "daily_model_usd"
	}
	if limit == nil || price == 0 {
		return len(order.Seen), nil
	}
	var used float64
	var inFlight int
	t.one(`SELECT (SELECT COALESCE(SUM(`+column+`), 0) FROM spend WHERE day = ?) + (SELECT COALESCE(SUM(`+column+`), 0) FROM holds WHERE day = ?),
		(SELECT COUNT(*) FROM holds WHERE `+column+` > 0 AND until_at > ?)`, args{day(t.now), day(t.now), t.now}, &used, &inFlight)
	const rounding = 1e-9
	room := math.Floor((*limit*(1-b.Reserved)-used)/price + rounding)
	if room >= 1 || inFlight > 0 {
		return int(min(room, float64(len(order.Seen)))), nil
	}
	spent := "is spent"
	if b.Reserved > 0 {
		spent += ", but for the part kept for demo requests"
	}
	return 0, fault.WaitUntil("budget."+setting, t.now.UTC().Truncate(24*time.Hour).Add(24*time.Hour),
		"today's budget (%s: %g) %s; raise it, or wait for midnight UTC", setting, *limit, spent)
}

// hold sets aside the most that the calls for keys can cost.
func (t *tx) hold(b Budget, keys []string, most enrich.Cost, until time.Time) {
	if !b.set() {
		return
	}
	rows := make([]args, len(keys))
	for i, key := range keys {
		rows[i] = args{key, day(t.now), most.Credits, most.USD, until}
	}
	t.insert(`INSERT INTO holds (key, day, credits, usd, until_at) VALUES ?*`, rows)
}

// book replaces what was held with what was spent.
func (t *tx) book(batch int64, b Budget, r enrich.Receipt) {
	if b.set() && len(r.Claimed) > 0 {
		t.exec(`DELETE FROM holds WHERE key IN (?*) AND until_at > ? OR day < ?`, r.Claimed, t.now, day(t.now.Add(-enrich.CallLimit)))
	}
	t.exec(`INSERT INTO spend (day, batch_id, vendor, step, calls, credits, usd, input_tokens, output_tokens, bought, hits)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (day, batch_id, vendor, step) DO UPDATE SET
		calls = spend.calls + excluded.calls, credits = spend.credits + excluded.credits, usd = spend.usd + excluded.usd,
		input_tokens = spend.input_tokens + excluded.input_tokens, output_tokens = spend.output_tokens + excluded.output_tokens,
		bought = spend.bought + excluded.bought, hits = spend.hits + excluded.hits`,
		day(t.now), batch, r.Vendor, r.Step, r.Cost.Calls, r.Cost.Credits, r.Cost.USD, r.Cost.InputTokens, r.Cost.OutputTokens, len(r.Values), r.Hits)
}

// Spend is what one step used of one vendor.
type Spend struct {
	// Day is empty in a batch's total.
	Day string `json:"day,omitempty"`
	enrich.Account
	enrich.Cost
	// Bought counts the answers that were fetched, and Hits those that the cache gave.
	Bought int `json:"bought"`
	Hits   int `json:"cache_hits"`
}

const spendSums = `vendor, step, SUM(calls), SUM(credits), SUM(usd), SUM(input_tokens), SUM(output_tokens), SUM(bought), SUM(hits)`

func (s *Spend) fields() args {
	return args{&s.Day, &s.Vendor, &s.Step, &s.Calls, &s.Credits, &s.USD, &s.InputTokens, &s.OutputTokens, &s.Bought, &s.Hits}
}

// BatchSpend returns what a batch has cost.
func (l *Ledger) BatchSpend(ctx context.Context, batch int64) ([]Spend, error) {
	return list(ctx, l.reader, `SELECT '', `+spendSums+` FROM spend WHERE batch_id = ? GROUP BY vendor, step ORDER BY vendor, step`, args{batch}, (*Spend).fields)
}

// DailySpend returns the spending of each day since a time, newest first.
func (l *Ledger) DailySpend(ctx context.Context, since time.Time) ([]Spend, error) {
	return list(ctx, l.reader, `SELECT day, `+spendSums+` FROM spend WHERE day >= ? GROUP BY day, vendor, step ORDER BY day DESC, vendor, step`,
		args{day(since)}, (*Spend).fields)
}

// Saved estimates what the cache hits in s would have cost, at the average price that its account paid across all.
func Saved(all []Spend, s Spend) enrich.Cost {
	var paid enrich.Cost
	bought := 0
	for _, other := range all {
		if other.Account == s.Account {
			paid, bought = paid.Add(other.Cost), bought+other.Bought
		}
	}
	share := float64(s.Hits) / float64(max(bought, 1))
	return enrich.Cost{Credits: paid.Credits * share, USD: paid.USD * share}
}
