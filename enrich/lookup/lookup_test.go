package lookup_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/enrich/lookup"
	"github.com/leadline/leadline/enrich/lookup/airtable"
	"github.com/leadline/leadline/enrich/lookup/linkup"
	"github.com/leadline/leadline/enrich/lookup/supabase"
	"github.com/leadline/leadline/enrich/model"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/remote"
)

// rig is the real clients on fake vendors. The large model has a server of its own, so that it can be scripted alone.
type rig struct {
	t              testing.TB
	vendors        map[string]*fake.Vendor
	small, large   *fake.Model
	picker, writer *model.Client
	lookups        lookup.Set
	cache          *enrich.MemoryCache
}

func newRig(t testing.TB, key string) *rig {
	b := &rig{t: t, small: fake.NewModel(), large: fake.NewModel(), cache: &enrich.MemoryCache{}}
	b.vendors = map[string]*fake.Vendor{"playbook": fake.NewAirtable(), "web": fake.NewLinkup(), "docs": fake.NewSupabase()}
	for _, v := range []*fake.Vendor{b.small.Vendor, b.large.Vendor, b.vendors["playbook"], b.vendors["web"], b.vendors["docs"]} {
		t.Cleanup(v.Close)
	}
	gate := func(vendor string) *remote.Gate { return remote.Gates{}.New(vendor, 0) }
	client := func(name string, server *fake.Model) *model.Client {
		return model.New(model.Config{Settings: model.Settings{Name: name, BaseURL: server.URL}, Key: fake.Key, Gate: gate("model")})
	}
	b.picker, b.writer = client(model.DefaultName, b.small), client(model.DefaultWriter, b.large)
	table, errTable := airtable.New(airtable.Config{
		Settings: airtable.Settings{Base: "appExample", Table: "Play book"}, BaseURL: b.vendors["playbook"].URL, Token: key, Gate: gate("airtable"),
	})
	web, errWeb := linkup.New(linkup.Config{BaseURL: b.vendors["web"].URL, Key: key, Gate: gate("linkup")})
	docs, errDocs := supabase.New(supabase.Config{URL: b.vendors["docs"].URL, Key: key, Embedder: client(model.DefaultEmbedder, b.small)})
	if err := errors.Join(errTable, errWeb, errDocs); err != nil {
		t.Fatal(err)
	}
	b.lookups = lookup.Set{}
	for name, source := range map[string]lookup.Source{"playbook": lookup.NewCatalogue(table, b.picker), "web": web, "docs": docs} {
		b.lookups[name] = &lookup.Lookup{Name: name, Basis: name, Source: source}
	}
	return b
}

func (b *rig) run(name string, questions ...string) []lookup.Answer {
	b.t.Helper()
	result, err := b.lookups[name].Run(b.t.Context(), b.cache, questions)
	if err != nil {
		b.t.Fatal(err)
	}
	return result.Answers
}

func (b *rig) calls(name string) int {
	n, _ := b.vendors[name].Calls()
	return n
}

func want[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func wantIn(t testing.TB, text, part string, present bool) {
	t.Helper()
	if strings.Contains(text, part) != present {
		t.Errorf("want %q present to be %v in:\n%.2000s", part, present, text)
	}
}

func titles(a lookup.Answer) (all string) {
	for _, item := range a.Results {
		all += item.Title + ";"
	}
	return all
}

func TestCataloguePicksOnceFromSummariesAndFetchesOnlyThePicks(t *testing.T) {
	b := newRig(t, fake.Key)
	b.run("playbook", "pricing", "pilots")
	prompts := b.small.Prompts()
	want(t, "small-model calls", len(prompts), 1)
	wantIn(t, prompts[0], "Summary of chapter 15.", true)
	wantIn(t, prompts[0], "Body of", false)
	wantIn(t, prompts[0], `"id":16`, false)

	b.small.Script(fake.Completion(`{"q1":[2,99,12,2,5,6],"q2":[]}`, "stop"))
	answers := b.run("playbook", "pricing", "weather")
	want(t, "picks, in the model's order", titles(answers[0]), "Chapter 2;Chapter 12;Chapter 5;")
	want(t, "content", answers[0].Results[0].Content+" ", fake.Chapter(2)["Content"].(string))
	want(t, "no pick", answers[1].Message, lookup.NothingFound)
	want(t, "two pages, listed once, and a fetch for each run", b.calls("playbook"), 4)
}

func TestABadPickIsTriedOnceMoreAndIsNeverAMiss(t *testing.T) {
	for _, reply := range []string{`Chapter 2`, `{"q1":[99]}`, `{"q1":["rec')"]}`, `{}`} {
		b := newRig(t, fake.Key)
		bad := fake.Completion(reply, "stop")
		b.small.Script(bad, bad)
		want(t, reply+" twice", b.run("playbook", "pricing")[0].Status, lookup.Failed)
		b.small.Script(bad)
		want(t, reply+" once", b.run("playbook", "pricing")[0].Status, lookup.Found)
	}
}

func TestKnowledgeBaseEmbedsOnceAndAppliesTheFloor(t *testing.T) {
	b := newRig(t, fake.Key)
	answers := b.run("docs", "billing", "ghost")
	want(t, "embedding calls", len(b.small.Prompts()), 1)
	want(t, "chunks over the floor", fmt.Sprint(answers[0].Results), "[{ Annual billing is available.}]")
	want(t, "none over the floor", answers[1].Message, lookup.NothingFound)
}

func TestOneFailedSearchLeavesTheKnowledgeBasesOtherAnswers(t *testing.T) {
	b := newRig(t, fake.Key)
	timeout := fake.Reply{Status: http.StatusInternalServerError, Body: fake.Object{"code": "57014", "message": "statement timeout"}}
	b.vendors["docs"].Script(timeout, fake.Reply{}, timeout)
	result := lookup.Result{Answers: b.run("docs", "billing", "invoices")}
	want(t, "one found and one failed", result.Has(lookup.Found) && result.Has(lookup.Failed), true)
}

func TestQuestionsAreInFlightTogether(t *testing.T) {
	b := newRig(t, fake.Key)
	hold := make(chan struct{})
	b.vendors["web"].Misbehave(fake.Faults{Hold: hold})
	go func() {
		for b.calls("web") < 3 && t.Context().Err() == nil {
			runtime.Gosched()
		}
		close(hold)
	}()
	answers := b.run("web", "a", "b", "c")
	want(t, "calls, with none repeated after a timeout", b.calls("web"), 3)
	want(t, "last answer", answers[2].Status, lookup.Found)
}

// Whatever the mix, each question gets its own outcome in its own place, and a repeated one is searched once.
func TestEveryQuestionIsPairedWithItsOwnOutcome(t *testing.T) {
	b, random := newRig(t, fake.Key), rand.New(rand.NewPCG(6, 6))
	outcomes := map[string]lookup.Status{"news": lookup.Found, "ghost": lookup.Nothing, "invalid": lookup.Failed}
	for range 30 {
		questions := make([]string, 1+random.IntN(lookup.MaxQuestions))
		for i := range questions {
			questions[i] = fmt.Sprint([]string{"news", "ghost", "invalid"}[random.IntN(3)], " ", random.IntN(3))
		}
		before := b.calls("web")
		for i, a := range b.run("web", questions...) {
			want(t, "question", a.Question, questions[i])
			want(t, a.Question, a.Status, outcomes[strings.Fields(a.Question)[0]])
			want(t, "either results or a message", len(a.Results) > 0, a.Message == "")
			if a.Status == lookup.Found {
				want(t, "the answer without its sources", fmt.Sprint(a.Results), "[{ Answer to: "+a.Question+"}]")
			}
		}
		slices.Sort(questions)
		want(t, "searches", b.calls("web")-before, len(slices.Compact(questions)))
	}
}

func TestVendorRefusalsKeepTheirMeaning(t *testing.T) {
	refusal := func(status int, body string) fake.Reply { return fake.Reply{Status: status, Body: body} }
	for _, c := range []struct {
		lookup string
		reply  fake.Reply
		kind   fault.Kind // empty when the lookup recovers
		says   string
	}{
		{"web", fake.LinkupError(429, "INSUFFICIENT_FUNDS_CREDITS"), fault.KindNeedsPerson, "add credit"},
		{"web", fake.LinkupError(429, "TOO_MANY_REQUESTS"), "", ""},
		{"web", refusal(503, "down"), "", ""},
		{"web", refusal(200, "<html>"), "", ""},
		{"web", refusal(400, "{}"), fault.KindBadRow, "400"},
		{"playbook", refusal(429, `{"errors":[{"error":"RATE_LIMIT_REACHED"}]}`), fault.KindWait, "429"},
		{"playbook", refusal(429, `{"errors":[{"error":"PUBLIC_API_BILLING_LIMIT_EXCEEDED"}]}`), fault.KindNeedsPerson, "for the month"},
		{"playbook", refusal(422, `{"error":{"type":"LIST_RECORDS_ITERATOR_NOT_AVAILABLE"}}`), "", ""},
		{"playbook", refusal(422, `{"error":{"type":"UNKNOWN_FIELD_NAME"}}`), fault.KindNeedsPerson, "title, summary"},
		{"playbook", refusal(404, `{"error":"NOT_FOUND"}`), fault.KindNeedsPerson, "NOT_FOUND"},
		{"docs", refusal(404, `{"code":"PGRST202"}`), fault.KindNeedsPerson, "function and arguments"},
		{"docs", refusal(400, `{"code":"22000"}`), fault.KindNeedsPerson, "models.embed"},
		{"docs", refusal(504, `{"code":"PGRST003"}`), "", ""},
	} {
		b := newRig(t, fake.Key)
		b.vendors[c.lookup].Script(c.reply)
		a, what := b.run(c.lookup, "pricing")[0], fmt.Sprint(c.lookup, c.reply.Body)
		if c.kind == "" {
			want(t, what, a.Status, lookup.Found)
			continue
		}
		want(t, what, fault.Is(a.Err, c.kind), true)
		wantIn(t, a.Message, "The lookup failed: ", true)
		wantIn(t, a.Message, c.says, true)
	}
}

func TestARefusedKeyIsNamedAndNeverShown(t *testing.T) {
	b := newRig(t, "wrong-secret")
	for name, variable := range map[string]string{"playbook": "AIRTABLE_TOKEN", "web": "LINKUP_API_KEY", "docs": "SUPABASE_KEY"} {
		message := b.run(name, "pricing")[0].Message
		wantIn(t, message, variable, true)
		wantIn(t, message, "wrong-secret", false)
	}
}

func TestBadQuestionsAreRefusedBeforeAnyCall(t *testing.T) {
	b := newRig(t, fake.Key)
	for _, questions := range [][]string{nil, {"a", " "}, {"\xff"}, slices.Repeat([]string{"a"}, 11), {strings.Repeat("é", 2001)}} {
		_, err := b.lookups["web"].Run(t.Context(), b.cache, questions)
		want(t, fmt.Sprintf("%.40q", questions), errors.Is(err, lookup.ErrBadQuestions), true)
	}
	want(t, "calls", b.calls("web"), 0)
	want(t, "at the limit", b.run("web", strings.Repeat("é", 2000))[0].Status, lookup.Found)
}

func BenchmarkRun(b *testing.B) {
	for _, name := range []string{"playbook", "web", "docs"} {
		b.Run(name, func(b *testing.B) {
			r := newRig(b, fake.Key)
			for b.Loop() {
				r.run(name, "pricing", "pilots", "support")
			}
		})
	}
}
