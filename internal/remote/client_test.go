package remote_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/remote"
)

func client(t *testing.T) (*fake.Vendor, *remote.Client) {
	v := fake.NewVendor()
	t.Cleanup(v.Close)
	fake.Handle(v, "/", func(_ *http.Request, in fake.Object) fake.Reply { return fake.Reply{Body: in} })
	return v, &remote.Client{Gate: remote.Gates{}.New("vendor", 0), BaseURL: v.URL + "/" + fake.Key, Secrets: []string{fake.Key}}
}

func TestEachFailureHasItsKindAndNoSecret(t *testing.T) {
	for _, c := range []struct {
		reply fake.Reply
		kind  fault.Kind
	}{
		{fake.Reply{Status: 400}, fault.KindBadRow},
		{fake.Reply{Status: 401}, fault.KindNeedsPerson},
		{fake.Reply{Status: 402}, fault.KindNeedsPerson},
		{fake.Reply{Status: 302, Header: http.Header{"Location": {"/elsewhere"}}}, fault.KindNeedsPerson},
		{fake.Reply{Status: 429, Header: http.Header{"Retry-After": {"600"}}}, fault.KindWait},
		{fake.Reply{Status: 503}, fault.KindTryAgain},
		{fake.Reply{Status: 200}, fault.KindTryAgain}, // not JSON
		{fake.Reply{Lost: true}, fault.KindTryAgain},
	} {
		v, vendor := client(t)
		c.reply.Body = strings.Repeat("x", 290) + fake.Key
		v.Script(c.reply)
		err := vendor.JSON(t.Context(), http.MethodPost, "/", nil, &struct{}{})
		if !fault.Is(err, c.kind) || strings.Contains(err.Error(), fake.Key[:8]) {
			t.Errorf("%d: got %v, want kind %s", c.reply.Status, err, c.kind)
		}
	}
}

func TestAShortRateLimitIsWaitedOut(t *testing.T) {
	v, vendor := client(t)
	v.Script(fake.Reply{Status: 429, Header: http.Header{"Retry-After": {"0"}}})
	var echo struct{ Word string }
	if err := vendor.JSON(t.Context(), http.MethodPost, "/", fake.Object{"word": "again"}, &echo); err != nil || echo.Word != "again" {
		t.Errorf("got %q, %v", echo.Word, err)
	}
}

func TestAHangEndsAtTheDeadline(t *testing.T) {
	v, vendor := client(t)
	v.Misbehave(fake.Faults{Hold: make(chan struct{})})
	vendor.Timeout = time.Millisecond
	if err := vendor.JSON(t.Context(), http.MethodGet, "/", nil, nil); !fault.Is(err, fault.KindTryAgain) {
		t.Errorf("got %v", err)
	}
}
