package lookup_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/enrich/lookup"
	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/lead"
)

type questions = map[string][]string

var news = questions{"web": {"What is new at ${company.name}?"}}

func (b *rig) briefer(q questions) *lookup.Briefer {
	b.t.Helper()
	agenda, err := lookup.NewAgenda("", q)
	if err != nil {
		b.t.Fatal(err)
	}
	return &lookup.Briefer{Agenda: agenda, Lookups: b.lookups, Writer: b.writer}
}

func (b *rig) brief(q questions, records ...*lead.Record) {
	b.briefer(q).Brief(b.t.Context(), b.cache, records)
}

func hot(email, message string) *lead.Record {
	domain := lead.Domain(email)
	return &lead.Record{
		Lead: lead.Lead{Email: email, Message: message}, Domain: domain, Score: lead.Score{Tier: lead.Hot},
		Company: lead.Company{Name: strings.TrimSuffix(domain, ".example")},
	}
}

func notes(r *lead.Record) string { return strings.Join(r.Notes, "; ") }

func TestColleaguesShareResearchAndColdLeadsGetNone(t *testing.T) {
	b := newRig(t, fake.Key)
	cold := hot("c@cedar.example", "")
	cold.Score.Tier = lead.Cold
	for range 2 {
		ann, bo := hot("ann@alder.example", ""), hot("bo@alder.example", "")
		b.brief(news, ann, bo, cold)
		want(t, "briefs", ann.Brief+bo.Brief, "A scripted sentence.A scripted sentence.")
	}
	want(t, "searches", b.calls("web"), 1)
	want(t, "large-model calls", len(b.large.Prompts()), 1)
	wantIn(t, b.large.Prompts()[0], "source snippet", false)
	want(t, "the cold lead", cold.Brief+notes(cold), "")
}

func TestResearchIsBoughtAgainOnceItIsOld(t *testing.T) {
	b := newRig(t, fake.Key)
	b.lookups["web"].Keep = time.Nanosecond
	for range 2 {
		b.brief(news, hot("ann@alder.example", ""))
	}
	want(t, "searches", b.calls("web"), 2)
	want(t, "briefs for the same results", len(b.large.Prompts()), 1)
}

func TestANamesakesFactsDoNotLandOnTheLead(t *testing.T) {
	b := newRig(t, fake.Key)
	r, homeless := hot("a@juniper.example", ""), hot("b@juniper.example", "")
	homeless.Domain = ""
	b.brief(news, r, homeless)
	want(t, "searches, with none for a name without a domain", b.calls("web"), 1)
	want(t, "large-model calls", len(b.large.Prompts()), 0)
	want(t, "outcome", r.Brief+notes(r), "no brief: the research found nothing")
}

// stored notes what a cache is given.
type stored struct {
	enrich.Cache
	entries chan [2]string
}

func (s stored) Settle(ctx context.Context, r enrich.Receipt) error {
	for key, value := range r.Values {
		s.entries <- [2]string{key, string(value)}
	}
	return s.Cache.Settle(ctx, r)
}

func TestWhatALeadWroteIsStoredOnlyUnderTheirAddress(t *testing.T) {
	b := newRig(t, fake.Key)
	cache := stored{b.cache, make(chan [2]string, 100)}
	b.large.Script(fake.Completion("- Ann wants a secret pilot.", "stop"))
	b.briefer(questions{"web": {"${lead.message}", "What is new at ${company.name}?"}}).Brief(t.Context(), cache, []*lead.Record{hot("ann@alder.example", "a secret pilot")})
	if _, err := b.lookups["web"].Run(t.Context(), cache, []string{"Is Ann's secret out?"}); err != nil {
		t.Fatal(err)
	}
	want(t, "two searches and a brief", len(cache.entries), 3)
	for close(cache.entries); len(cache.entries) > 0; {
		entry := <-cache.entries
		wantIn(t, entry[0], "ann@alder.example", strings.Contains(entry[1], "secret"))
	}
}

func TestOneLeadsMessageNeverReachesAColleaguesPrompt(t *testing.T) {
	b := newRig(t, fake.Key)
	b.brief(questions{"playbook": {"${lead.message}"}}, hot("ann@alder.example", "ANN"), hot("bo@alder.example", "BO"), hot("cy@alder.example", ""))
	prompts := append(b.small.Prompts(), b.large.Prompts()...)
	want(t, "a pick and a brief for each message", len(prompts), 4)
	for _, prompt := range prompts {
		wantIn(t, prompt, "ANN", !strings.Contains(prompt, "BO"))
	}
}

func TestAFailureBecomesANote(t *testing.T) {
	b := newRig(t, fake.Key)
	both := questions{"web": news["web"], "docs": {"billing"}}
	b.vendors["web"].Script(fake.LinkupError(http.StatusBadRequest, "VALIDATION_ERROR"))
	r := hot("ann@alder.example", "")
	b.brief(both, r)
	want(t, "the brief from the other source", r.Brief, "A scripted sentence.")
	wantIn(t, notes(r), "the lookup web failed: linkup answered 400", true)

	b.large.Script(fake.Completion("", "stop"), fake.Completion("- Alder", "length"))
	r = hot("ann@alder.example", "")
	b.brief(both, r)
	want(t, "outcome", r.Brief+notes(r), "no brief: the model gave no usable reply: it was cut off")
	want(t, "the failed search was not kept as a miss", b.calls("web"), 2)
}

func TestADemoRequestDoesNotWaitForAHungVendor(t *testing.T) {
	b := newRig(t, fake.Key)
	b.vendors["web"].Misbehave(fake.Faults{Hold: make(chan struct{})})
	briefer, r := b.briefer(news), hot("ann@alder.example", "")
	briefer.Wait = 50 * time.Millisecond
	briefer.Brief(remote.Live(t.Context()), b.cache, []*lead.Record{r})
	want(t, "note", notes(r), "the lookup web failed: it took too long")
}

func TestFiguresThatTheResearchLacksAreDropped(t *testing.T) {
	b := newRig(t, fake.Key)
	b.vendors["web"].Script(fake.LinkupAnswer("Depots:\n12 in Spain.", "https://alder.example/news", ""))
	b.large.Script(fake.Completion("- Runs 12 depots.\n- Has 900 staff.\n- Raised a Series B.", "stop"))
	r := hot("ann@alder.example", "")
	b.brief(news, r)
	want(t, "brief", r.Brief, "- Runs 12 depots.")
	wantIn(t, notes(r), "claimed more than the research says", true)
}

func TestADryRunCountsResearchAndBriefsAndBuysNothing(t *testing.T) {
	b := newRig(t, fake.Key)
	b.brief(news, hot("ann@alder.example", ""))
	plan := &enrich.Plan{Cache: b.cache}
	unscored := &lead.Record{Lead: lead.Lead{Email: "cy@cedar.example"}, Domain: "cedar.example"}
	b.briefer(news).Brief(t.Context(), plan, []*lead.Record{hot("al@alder.example", ""), hot("bo@birch.example", ""), hot("bea@birch.example", ""), unscored})
	wants := plan.Wants()
	want(t, "searches", wants[enrich.Account{Vendor: "linkup", Step: "search"}], enrich.Want{Keys: 2, Most: enrich.Cost{USD: 0.012}})
	want(t, "briefs", wants[enrich.Account{Vendor: "model", Step: "brief"}].Keys, 2)
	want(t, "calls since the real run", b.calls("web")+len(b.large.Prompts()), 2)
}

func TestMistakesInAnAgendaAreNamed(t *testing.T) {
	for template, says := range map[string]string{
		"About {company.name}":     "write a fact as ${company.name}",
		"About {{ company.name }}": "write a fact as ${company.name}",
		"About ${company.name":     "write a fact as ${company.name}",
		"About ${company.nmae}":    "there is no fact company.nmae",
		" ":                        "a question is empty",
	} {
		_, err := lookup.NewAgenda("", questions{"web": {template}})
		wantIn(t, fmt.Sprint(err), says, true)
	}
}

func BenchmarkBrief(b *testing.B) {
	for _, leads := range []int{1, 200} {
		b.Run(fmt.Sprint(leads), func(b *testing.B) {
			briefer := newRig(b, fake.Key).briefer(questions{"web": news["web"], "playbook": {"Who is like ${company.name}?"}})
			for b.Loop() {
				records := make([]*lead.Record, leads)
				for i := range records {
					records[i] = hot(fmt.Sprintf("p%d@co%d.example", i, i/2), "")
				}
				briefer.Brief(b.Context(), &enrich.MemoryCache{}, records)
			}
		})
	}
}
