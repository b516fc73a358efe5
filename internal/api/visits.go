package api

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"
)

// visits counts each visitor's posts in the current minute, and so never holds more than a minute's visitors.
type visits struct {
	mu     sync.Mutex
	since  time.Time
	counts map[netip.Addr]int
}

func (v *visits) count(visitor netip.Addr, now time.Time) int {
	v.mu.Lock()
	defer v.mu.Unlock()
	if now.Sub(v.since) >= time.Minute {
		v.since, v.counts = now, map[netip.Addr]int{}
	}
	v.counts[visitor]++
	return v.counts[visitor]
}

// visitor returns the nearest address that is not one of our proxies.
// What stands before it in X-Forwarded-For is the visitor's own invention.
func visitor(r *http.Request, proxies []netip.Prefix) netip.Addr {
	hops := append(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ","), r.RemoteAddr)
	var nearest netip.Addr
	for _, hop := range slices.Backward(hops) {
		addr, ok := parseHop(strings.TrimSpace(hop))
		if !ok {
			break
		}
		nearest = addr
		if !addr.IsLoopback() && !addr.IsPrivate() && !slices.ContainsFunc(proxies, func(p netip.Prefix) bool { return p.Contains(addr) }) {
			break
		}
	}
	if nearest.Is6() {
		return netip.PrefixFrom(nearest, 64).Masked().Addr() // one household has a whole /64
	}
	return nearest
}

func parseHop(hop string) (netip.Addr, bool) {
	if withPort, err := netip.ParseAddrPort(hop); err == nil {
		return withPort.Addr().Unmap(), true
	}
	addr, err := netip.ParseAddr(hop)
	return addr.Unmap(), err == nil
}
