package website

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/enrich/score"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/lead"
)

// somewhere stands for a public address. The injected dialer leads to loopback, so nothing is sent to it.
const somewhere = "11.0.0.1"

const homePage = `<title>Alder</title><meta name="description" content="Regional trucking.">`

// web is a Reader whose resolver and dialer are injected, and the loopback servers behind them.
type web struct {
	*Reader
	*http.ServeMux

	t *testing.T
	// addresses overrides a host's addresses. Nil is a name that does not exist.
	addresses map[string][]string

	mu                          sync.Mutex
	resolved, dialed, requested []string
}

func newWeb(t *testing.T) *web {
	t.Helper()
	w := &web{Reader: New(Config{}), ServeMux: http.NewServeMux(), t: t, addresses: map[string][]string{}}
	handler := http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		w.note(&w.requested, r.Host+r.URL.Path)
		w.ServeHTTP(out, r)
	})
	plain, secure := httptest.NewServer(handler), httptest.NewUnstartedServer(handler)
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	t.Cleanup(plain.Close)
	t.Cleanup(secure.Close)
	w.transport.TLSClientConfig, w.transport.TLSHandshakeTimeout = secure.Client().Transport.(*http.Transport).TLSClientConfig.Clone(), 0
	w.transport.TLSClientConfig.ServerName = "127.0.0.1"

	w.dialer.reserved = slices.DeleteFunc(w.dialer.reserved, func(name string) bool { return name == "example" })
	w.dialer.lookup = func(_ context.Context, _, host string) (ips []netip.Addr, err error) {
		w.note(&w.resolved, host)
		addresses, set := w.addresses[strings.TrimSuffix(host, ".")]
		if !set {
			addresses = []string{somewhere}
		} else if addresses == nil {
			err = &net.DNSError{IsNotFound: true}
		}
		for _, address := range addresses {
			ips = append(ips, netip.MustParseAddr(address))
		}
		return ips, err
	}
	w.dialer.connect = func(_ context.Context, network, address string) (net.Conn, error) {
		w.note(&w.dialed, address)
		if strings.HasSuffix(address, ":443") {
			return net.Dial(network, secure.Listener.Addr().String())
		}
		return net.Dial(network, plain.Listener.Addr().String())
	}
	return w
}

func (w *web) note(list *[]string, item string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	*list = append(*list, item)
}

func (w *web) serve(pattern, body string) {
	w.HandleFunc(pattern, func(out http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(out, body) })
}

func (w *web) redirect(pattern, to string) {
	w.Handle(pattern, http.RedirectHandler(to, http.StatusFound))
}

func (w *web) enrich(ctx context.Context, domains ...string) []enrich.Result {
	leads := make([]lead.Lead, len(domains))
	for i, domain := range domains {
		leads[i].Email = "a@" + domain
	}
	pipeline := enrich.Pipeline{Providers: []enrich.Provider{w.Reader}, Rubric: new(score.Rubric)}
	return pipeline.Enrich(ctx, leads, enrich.Options{})
}

// want checks that alder.example is found or, with a note, is a miss that says so.
func (w *web) want(note string) {
	w.t.Helper()
	result := w.enrich(w.t.Context(), "alder.example")[0]
	notes := strings.Join(result.Record.Notes, "")
	if found := result.Record.Company.Description == "Regional trucking."; result.Err != nil || found != (note == "") || !strings.Contains(notes, note) {
		w.t.Errorf("got %+v, want the note %q", result, note)
	}
}

func (w *web) only(what string, list *[]string, allowed ...string) {
	w.t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, item := range *list {
		if !slices.Contains(allowed, item) {
			w.t.Errorf("%s %s", what, item)
		}
	}
}

func TestRedirectsWithinTheCompanyAreFollowed(t *testing.T) {
	w := newWeb(t)
	w.redirect("alder.example/{$}", "http://www.alder.example/")
	w.redirect("www.alder.example/{$}", "/en")
	w.serve("www.alder.example/en", "<!doctype html>"+homePage)
	w.want("")
}

func TestASiteMayLiveOnlyUnderWWW(t *testing.T) {
	w := newWeb(t)
	w.addresses["alder.example"] = nil
	w.serve("www.alder.example/{$}", homePage)
	w.want("")
}

func TestARedirectToAnotherCompanyIsFlagged(t *testing.T) {
	w := newWeb(t)
	w.redirect("alder.example/{$}", "https://www.birch.example/")
	w.serve("www.birch.example/{$}", homePage)
	w.want("another company (birch.example)")
	w.only("resolved", &w.resolved, "alder.example.")
}

func TestOnlyPublicAddressesAreDialed(t *testing.T) {
	// These are only ever answers of the injected resolver.
	for _, address := range strings.Fields(`127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1
		255.255.255.255 :: ::1 ::ffff:127.0.0.1 ::ffff:10.1.2.3 fe80::1%eth0 fd00::1 64:ff9b::a01:203 2002:a01:203::1`) {
		t.Run(address, func(t *testing.T) {
			w := newWeb(t)
			w.serve("/{$}", homePage)
			w.addresses["alder.example"], w.addresses["www.alder.example"] = []string{address}, []string{address}
			w.want("not at a public address")
			w.only("dialed", &w.dialed)

			w.addresses["alder.example"] = []string{address, somewhere}
			w.want("")
			w.only("dialed", &w.dialed, somewhere+":443")
		})
	}
}

func TestRedirectsAreGuardedToo(t *testing.T) {
	for _, c := range []struct{ from, to, note string }{
		{"/{$}", "https://inner.alder.example/", "not at a public address"},
		{"/{$}", "https://alder.example:6379/", "not at a public address"},
		{"/{$}", "http://10.1.2.3/", "another company"},
		{"/{$}", "file:///etc/hosts", "another company"},
		{"/{$}", "/", "redirects too often"},
		{"/robots.txt", "http://inner.alder.example/", "not at a public address"},
		{"/robots.txt", "http://LOCALHOST./", "reserved"},
		{"/robots.txt", "http://db.internal/", "reserved"},
	} {
		t.Run(c.from+" to "+c.to, func(t *testing.T) {
			w := newWeb(t)
			w.addresses["inner.alder.example"] = []string{"10.1.2.3"}
			w.redirect(c.from, c.to)
			w.want(c.note)
			w.only("dialed", &w.dialed, somewhere+":443")
		})
	}
}

func TestReservedNamesAreNotEvenLookedUp(t *testing.T) {
	w := newWeb(t)
	w.dialer.reserved = newDialer().reserved
	w.want("its name is reserved")
	w.only("resolved", &w.resolved)
}

func TestAProxyInTheEnvironmentIsNotUsed(t *testing.T) {
	t.Setenv("HTTPS_PROXY", "http://proxy.example")
	w := newWeb(t)
	w.serve("/{$}", homePage)
	w.want("")
	w.only("resolved", &w.resolved, "alder.example.")
}

func TestRobotsTxtIsHonoured(t *testing.T) {
	for rules, note := range map[string]string{
		"User-agent: *\nDisallow: /":                                 "does not allow",
		"User-agent: Leadline\nDisallow: /":                          "does not allow",
		"User-agent: *\nDisallow: /en":                               "does not allow",
		"User-agent: *\nCrawl-delay: long\nDisallow: /":              "could not be understood",
		"User-agent: *\nDisallow: /admin":                            "",
		"User-agent: *\nDisallow: /\nUser-agent: leadline\nAllow: /": "",
		"<!doctype html><p>Every path gets this page.</p>":           "",
	} {
		t.Run(rules, func(t *testing.T) {
			w := newWeb(t)
			w.serve("/robots.txt", rules)
			w.redirect("/{$}", "/en")
			w.serve("/en", homePage)
			if w.want(note); note != "" {
				w.only("requested", &w.requested, "alder.example/robots.txt", "alder.example/")
			}
		})
	}
}

func TestAnEndlessPageIsCutOff(t *testing.T) {
	w := newWeb(t)
	w.HandleFunc("/{$}", func(out http.ResponseWriter, _ *http.Request) {
		for _, err := io.WriteString(out, homePage); err == nil; {
			_, err = io.WriteString(out, strings.Repeat("more ", 1000))
		}
	})
	w.want("")
}

func TestPassingTroubleIsAShortLivedMiss(t *testing.T) {
	answer := func(status int) func(*web) {
		return func(w *web) {
			w.HandleFunc("/{$}", func(out http.ResponseWriter, _ *http.Request) { out.WriteHeader(status) })
		}
	}
	for note, c := range map[string]struct {
		arrange func(*web)
		passing bool
	}{
		"has no address":           {func(w *web) { w.addresses["alder.example"], w.addresses["www.alder.example"] = nil, nil }, true},
		"certificate is not valid": {func(w *web) { w.transport.TLSClientConfig.ServerName = "" }, true},
		"answered 503":             {answer(http.StatusServiceUnavailable), true},
		"answered 403":             {answer(http.StatusForbidden), false},
		"not HTML":                 {func(w *web) { w.serve("/{$}", "%PDF-1.7") }, false},
	} {
		t.Run(note, func(t *testing.T) {
			w := newWeb(t)
			c.arrange(w)
			if f := w.find(t.Context(), "alder.example"); f.Company != nil || !strings.Contains(f.Note, note) || (f.Keep > 0) != c.passing {
				t.Errorf("got %+v", f)
			}
		})
	}
}

func TestAListStopsDialingWhenTheNetworkIsDown(t *testing.T) {
	w := newWeb(t)
	w.serve("/{$}", homePage)
	working := w.dialer.lookup
	w.dialer.lookup = func(_ context.Context, _, host string) ([]netip.Addr, error) {
		w.note(&w.resolved, host)
		return nil, &net.DNSError{IsTimeout: true}
	}
	domains := make([]string, 1000)
	for i := range domains {
		domains[i] = fmt.Sprintf("co%d.example", i)
	}
	for _, result := range w.enrich(t.Context(), domains...) {
		if result.Err != nil || result.Record.Status != lead.NotFound || len(result.Record.Notes) != 1 {
			t.Fatalf("got %+v, want a miss with a reason", result)
		}
	}
	if len(w.resolved) > offlineAfter+atOnce {
		t.Errorf("waited for %d look-ups", len(w.resolved))
	}

	// A demo request always tries, and its success ends the pause.
	w.dialer.lookup = working
	if result := w.enrich(remote.Live(t.Context()), "birch.example")[0]; result.Record.Status != lead.Enriched {
		t.Errorf("got %+v for a demo request", result)
	}
	w.want("")
}
