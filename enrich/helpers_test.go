package enrich_test

import (
	"strings"
	"testing"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/enrich/apollo"
	"github.com/leadline/leadline/enrich/model"
	"github.com/leadline/leadline/enrich/pdl"
	"github.com/leadline/leadline/enrich/score"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/lead"
)

// rig is a pipeline over fake vendors, with one cache for all its calls. It starts with Apollo alone.
type rig struct {
	enrich.Pipeline

	t      *testing.T
	opts   enrich.Options
	apollo *fake.Apollo
}

func newRig(t *testing.T) *rig {
	t.Helper()
	t.Parallel()
	rubric, err := score.New(score.Default(true, true))
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{t: t, opts: enrich.Options{Cache: &enrich.MemoryCache{}}, apollo: fake.NewApollo()}
	t.Cleanup(r.apollo.Close)
	r.Rubric, r.Providers = rubric, []enrich.Provider{r.newApollo()}
	return r
}

func unlimited(vendor string) *remote.Gate { return remote.Gates{KeepForLive: true}.New(vendor, 0) }

// newApollo returns a client that remembers no refusal, as after a restart.
func (r *rig) newApollo(facts ...lead.Fact) *apollo.Client {
	return apollo.New(apollo.Config{BaseURL: r.apollo.URL, Key: fake.Key, Gate: unlimited("apollo"), Facts: facts})
}

func (r *rig) addPDL() *fake.PDL {
	server := fake.NewPDL()
	r.t.Cleanup(server.Close)
	r.Providers = append(r.Providers, newPDL(server, fake.Key))
	return server
}

func newPDL(server *fake.PDL, key string) *pdl.Client {
	return pdl.New(pdl.Config{BaseURL: server.URL, Key: key, Gate: unlimited("pdl")})
}

func (r *rig) addModel() *fake.Model {
	server := fake.NewModel()
	r.t.Cleanup(server.Close)
	r.Model = model.New(model.Config{Settings: model.Settings{BaseURL: server.URL}, Key: fake.Key, Gate: unlimited("model")})
	return server
}

// at enriches one person at each domain.
func (r *rig) at(domains ...string) []enrich.Result {
	leads := make([]lead.Lead, len(domains))
	for i, domain := range domains {
		leads[i].Email = "a@" + domain
	}
	return r.Enrich(r.t.Context(), leads, r.opts)
}

// record enriches a lead that must come through.
func (r *rig) record(l lead.Lead) *lead.Record {
	r.t.Helper()
	return done(r.t, r.Enrich(r.t.Context(), []lead.Lead{l}, r.opts)[0])
}

func done(t *testing.T, result enrich.Result) *lead.Record {
	t.Helper()
	if result.Err != nil {
		t.Fatalf("%s: %v", result.Record.Lead.Email, result.Err)
	}
	return &result.Record
}

func faulted(t *testing.T, err error, kind fault.Kind, text string) {
	t.Helper()
	if !fault.Is(err, kind) || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), fake.Key) {
		t.Fatalf("got %v, want a fault of kind %s that says %q and holds no key", err, kind, text)
	}
}

// facts checks a record's facts by name. An empty value is an unknown fact.
func facts(t *testing.T, r *lead.Record, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for _, f := range lead.Facts() {
		got[f.Name] = lead.Text(f.Get(r))
	}
	for name, value := range want {
		if actual, exists := got[name]; !exists || actual != value {
			t.Errorf("%s of %s: got %q, want %q", name, r.Lead.Email, actual, value)
		}
	}
}

func calls(v *fake.Vendor) int {
	n, _ := v.Calls()
	return n
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func noted(t *testing.T, notes []string, text string) {
	t.Helper()
	if !strings.Contains(strings.Join(notes, "\n"), text) {
		t.Errorf("no %q among the notes %q", text, notes)
	}
}
