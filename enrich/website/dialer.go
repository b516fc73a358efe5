package website

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"code.dny.dev/ssrf"

	"github.com/leadline/leadline/internal/remote"
)

const (
	// dialTime bounds the look-up of a name and the connection together.
	dialTime = 4 * time.Second
	// After this many time-outs with no connection between them the network counts as down, for offlineTime.
	offlineAfter = atOnce
	offlineTime  = 15 * time.Second
)

// refusal is a reason for which we made no request.
type refusal string

func (r refusal) Error() string { return string(r) }

const (
	errReserved  refusal = "its name is reserved, and is never fetched"
	errNotPublic refusal = "it is not at a public address and a usual port"
	errOffline   refusal = "the network seems to be down"
)

// public allows ports 80 and 443 at addresses outside IANA's special-purpose registries.
var public = ssrf.New()

// dialer makes every connection of the package, so its check also covers each redirect.
type dialer struct {
	// reserved names, and all names under them, belong to no company.
	reserved []string
	lookup   func(ctx context.Context, network, host string) ([]netip.Addr, error)
	connect  func(ctx context.Context, network, address string) (net.Conn, error)

	mu          sync.Mutex
	timeouts    int
	lastTimeout time.Time
}

func newDialer() *dialer {
	return &dialer{
		reserved: strings.Fields(`example example.com example.net example.org test invalid localhost local localdomain
			internal intranet private corp home lan arpa onion alt`),
		lookup:  net.DefaultResolver.LookupNetIP,
		connect: new(net.Dialer).DialContext,
	}
}

func (d *dialer) dial(ctx context.Context, _, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	number, err := strconv.ParseUint(port, 10, 16)
	switch {
	case err != nil:
		return nil, errNotPublic
	case slices.ContainsFunc(d.reserved, func(name string) bool { return strings.HasSuffix("."+host, "."+name) }):
		return nil, errReserved
	case d.offline() && !remote.IsLive(ctx):
		return nil, errOffline
	}
	ctx, cancel := context.WithTimeout(ctx, dialTime)
	defer cancel()
	conn, err := d.dialPublic(ctx, host, uint16(number))
	d.report(err)
	return conn, err
}

// dialPublic connects to the very address that it checked, so a name cannot change its answer in between.
func (d *dialer) dialPublic(ctx context.Context, host string, port uint16) (net.Conn, error) {
	ips, err := d.lookup(ctx, "ip", host+".") // the dot keeps the local search domains out
	if err != nil {
		return nil, err
	}
	// IPv4 goes first, since a broken IPv6 route would use up the time.
	slices.SortStableFunc(ips, func(a, b netip.Addr) int { return a.Unmap().BitLen() - b.Unmap().BitLen() })
	err = errNotPublic
	for _, ip := range ips {
		address := netip.AddrPortFrom(ip.Unmap(), port)
		if public.SafeAddrPort(address) != nil {
			continue
		}
		var conn net.Conn
		if conn, err = d.connect(ctx, "tcp", address.String()); err == nil {
			return conn, nil
		}
	}
	return nil, err
}

// offline spares a list from waiting out each of its domains on a network that drops packets.
func (d *dialer) offline() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.timeouts >= offlineAfter && time.Since(d.lastTimeout) < offlineTime
}

func (d *dialer) report(err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case err == nil:
		d.timeouts = 0
	case timedOut(err):
		d.timeouts, d.lastTimeout = d.timeouts+1, time.Now()
	}
}
