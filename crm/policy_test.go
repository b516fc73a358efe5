package crm_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/crm/crmtest"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/lead"
)

const email = "ana@alder.example"

// card is a store of one record, whose writes can fail or lose their reply.
type card struct {
	mapping crm.Mapping
	values  map[string]string
	// trouble is the share of writes that go wrong.
	trouble float64
	random  *rand.Rand
	// afterFind runs once, between the next read and its return.
	afterFind func()
}

func newCard(t *testing.T, seed uint64) (*card, *crm.Sync) {
	mapping, err := crm.NewMapping(map[string]string{"industry": "company.industry", "country": "company.country", "title": "lead.title"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	c := &card{mapping: mapping, values: map[string]string{}, random: rand.New(rand.NewPCG(seed, 0))}
	return c, &crm.Sync{Name: "card", Store: c, Journal: new(crmtest.Journal)}
}

func (c *card) Find(_ context.Context, keys []string) (map[string]crm.Remote, error) {
	found := map[string]crm.Remote{keys[0]: {ID: "1", Values: maps.Clone(c.values)}}
	if f := c.afterFind; f != nil {
		c.afterFind = nil
		f()
	}
	return found, nil
}

func (c *card) Mapping(crm.Remote) crm.Mapping                    { return c.mapping }
func (c *card) Fit(_ crm.Remote, _, value string) (string, error) { return value, nil }

func (c *card) Write(_ context.Context, writes []crm.Write) []crm.Result {
	luck := c.random.Float64()
	if luck >= c.trouble/2 {
		maps.Copy(c.values, writes[0].Values)
	}
	if luck < c.trouble {
		return []crm.Result{{Err: fault.TryAgain("no reply")}}
	}
	return []crm.Result{{ID: "1"}}
}

func deliver(t *testing.T, sync *crm.Sync, batch int64, values map[string]string) error {
	r := lead.Record{Lead: lead.Lead{Email: email, Title: values["title"]}, Company: lead.Company{Industry: values["industry"], Country: values["country"]}}
	return sync.Deliver(t.Context(), []crm.Delivery{{Batch: batch, Cause: crm.List, Record: r}})[0].Err
}

func undo(t *testing.T, sync *crm.Sync, batch int64) {
	for {
		reversals, err := sync.PlanUndo(t.Context(), batch, []string{email})
		if err == nil {
			err = sync.Undo(t.Context(), reversals)
		}
		if err != nil {
			t.Fatal(err)
		}
		if len(reversals) == 0 || reversals[0].Err == nil {
			return
		}
	}
}

// TestPolicyHoldsInAnyHistory mixes deliveries, failures, lost replies and people's edits.
func TestPolicyHoldsInAnyHistory(t *testing.T) {
	const batches = 8
	for seed := range uint64(1500) {
		c, sync := newCard(t, seed)
		c.trouble = 0.4
		fields := c.mapping.Names()
		theirs, ours := map[string]string{}, map[string]string{}
		for batch := int64(1); batch <= batches; batch++ {
			if field := fields[c.random.IntN(len(fields))]; c.random.IntN(5) == 0 {
				if theirs[field] = fmt.Sprint("typed ", batch); ours[field] != "" && c.random.IntN(2) == 0 {
					theirs[field] = ""
				}
				c.values[field] = theirs[field]
			}
			found := map[string]string{}
			for _, field := range fields {
				found[field] = []string{"", "a", "b", "c"}[c.random.IntN(4)]
				if found[field] != "" && (field != "title" || ours[field] == "") {
					ours[field] = found[field]
				}
			}
			for deliver(t, sync, batch, found) != nil { //nolint:revive // the queue tries again
			}
			want := maps.Clone(ours)
			maps.Copy(want, theirs)
			c.holds(t, fmt.Sprintf("seed %d, batch %d", seed, batch), want)
		}
		for batch := int64(batches); batch > 0; batch-- {
			undo(t, sync, batch)
		}
		c.holds(t, fmt.Sprintf("seed %d, all undone", seed), theirs)
	}
}

func (c *card) holds(t *testing.T, when string, want map[string]string) {
	t.Helper()
	for _, field := range c.mapping.Names() {
		if c.values[field] != want[field] {
			t.Fatalf("%s: %s is %q, want %q", when, field, c.values[field], want[field])
		}
	}
}

func TestAColleaguesWriteIsNotTakenForAPersons(t *testing.T) {
	c, sync := newCard(t, 0)
	sync.Key = func(*lead.Record) string { return "alder.example" }
	for batch, industry := range []string{"a", "b", "c"} {
		want := map[string]string{"industry": industry}
		c.afterFind = func() { _ = deliver(t, sync, int64(batch), want) }
		if err := deliver(t, sync, int64(batch), want); err != nil {
			t.Fatal(err)
		}
		c.holds(t, "after two deliveries at once", want)
	}
}
