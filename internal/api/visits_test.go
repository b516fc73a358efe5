package api

import (
	"net/http"
	"net/netip"
	"testing"
	"time"
)

func TestVisitor(t *testing.T) {
	cdn := []netip.Prefix{netip.MustParsePrefix("198.51.100.0/24")}
	for _, c := range []struct {
		name, peer string
		forwarded  []string
		want       string
	}{
		{"direct", "203.0.113.9:4000", nil, "203.0.113.9"},
		{"a stranger's header is not believed", "203.0.113.9:4000", []string{"192.0.2.1"}, "203.0.113.9"},
		{"behind a local proxy", "127.0.0.1:4000", []string{"203.0.113.9"}, "203.0.113.9"},
		{"what the visitor put first", "10.0.0.2:4000", []string{"192.0.2.1, 203.0.113.9"}, "203.0.113.9"},
		{"two lines and a port", "10.0.0.2:4000", []string{"192.0.2.1", "203.0.113.9:55"}, "203.0.113.9"},
		{"behind a listed network", "10.0.0.2:4000", []string{"203.0.113.9, 198.51.100.7"}, "203.0.113.9"},
		{"nonsense", "10.0.0.2:4000", []string{"unknown"}, "10.0.0.2"},
		{"one IPv6 network", "[2001:db8:1:2:3:4:5:6]:4000", nil, "2001:db8:1:2::"},
		{"IPv4 on an IPv6 socket", "[::ffff:203.0.113.9]:4000", nil, "203.0.113.9"},
	} {
		r := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": c.forwarded}}
		if got := visitor(r, cdn).String(); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestVisitsStartAgainEachMinute(t *testing.T) {
	var v visits
	start, addr := time.Now(), netip.MustParseAddr("203.0.113.9")
	got := [3]int{v.count(addr, start), v.count(addr, start.Add(59*time.Second)), v.count(addr, start.Add(time.Minute))}
	if got != [3]int{1, 2, 1} {
		t.Errorf("counts %v", got)
	}
}
