// Package website finds companies by reading their own home pages. It needs no key.
//
// Whoever fills in a form chooses the domain, and the site chooses its redirects
// and its content. So this package has a guarded transport of its own, and bounds all that it reads.
package website

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/internal/remote"
)

const (
	name = "website"
	// atOnce is how many sites are read at a time for lists.
	atOnce = 64
	// visitTime bounds all the requests for one domain.
	visitTime = 12 * time.Second
	// keepUnreachable is short, because the trouble may be ours or may pass.
	keepUnreachable = 5 * time.Minute
)

// Config sets up a Reader. The zero value is ready.
type Config struct {
	// Gate paces the visits.
	Gate *remote.Gate
}

// Reader is an enrich.Provider.
type Reader struct {
	gate      *remote.Gate
	places    remote.Places
	dialer    *dialer
	transport *http.Transport
}

// New returns a reader.
func New(c Config) *Reader {
	d := newDialer()
	return &Reader{
		gate: cmp.Or(c.Gate, remote.Gates{}.New(name, 0)), places: make(remote.Places, atOnce), dialer: d,
		// Proxy stays unset: a proxy would resolve the name itself, past the dialer's check.
		transport: &http.Transport{
			DialContext: d.dial, ForceAttemptHTTP2: true, TLSHandshakeTimeout: dialTime,
			MaxIdleConns: 2 * atOnce, IdleConnTimeout: dialTime, MaxResponseHeaderBytes: 64 << 10,
		},
	}
}

// Terms implements enrich.Provider.
func (r *Reader) Terms() enrich.Terms { return enrich.Terms{Name: name, PerCall: 1} }

// Turn implements enrich.Provider.
func (r *Reader) Turn(ctx context.Context) (context.Context, error) {
	return r.places.Turn(ctx, r.gate)
}

// Companies implements enrich.Provider. A site that cannot be read is a miss with the reason, never a fault.
func (r *Reader) Companies(ctx context.Context, domains []string) (map[string]enrich.Finding, enrich.Cost, error) {
	found := make(map[string]enrich.Finding, len(domains))
	for _, domain := range domains {
		found[domain] = r.find(ctx, domain)
	}
	return found, enrich.Cost{Calls: len(domains)}, nil
}

func (r *Reader) find(ctx context.Context, domain string) enrich.Finding {
	ctx, cancel := context.WithTimeout(ctx, visitTime)
	defer cancel()
	v := newVisit(r.transport, domain)
	finding, err := v.home(ctx, domain)
	if err == nil {
		return finding
	}
	// Many domains serve their site only under www.
	if finding, err := v.home(ctx, "www."+domain); err == nil {
		return finding
	}
	return unreachable(reason(err))
}

func unreachable(why string) enrich.Finding {
	return enrich.Finding{Note: "the site was not read: " + why, Keep: keepUnreachable}
}

// reason words an error for a lead's notes. Its own text could name our resolver, or hold a stranger's words.
func reason(err error) string {
	if refused, ok := errors.AsType[refusal](err); ok {
		return string(refused)
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "its certificate is not valid"
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		if lookup.IsNotFound {
			return "its name has no address"
		}
		return "its name could not be looked up"
	}
	if timedOut(err) {
		return "it did not answer in time"
	}
	return "the connection failed"
}

func timedOut(err error) bool {
	failure, ok := errors.AsType[net.Error](err)
	return ok && failure.Timeout()
}
