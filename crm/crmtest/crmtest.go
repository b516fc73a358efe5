// Package crmtest holds the conformance suite that every destination passes, and helpers for their own tests.
package crmtest

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/remote"
)

// Subject is a destination together with a new fake of its vendor.
type Subject struct {
	Vendor *fake.Vendor
	// New returns a client whose credentials are right only if key is fake.Key.
	New func(key string, gate *remote.Gate, journal crm.Journal) (crm.Destination, error)
	// Copies returns how many records or messages the vendor holds for an address, or in all for "".
	Copies func(email string) int

	// Secret is what its calls carry, if that is not fake.Key.
	Secret string
	// TakesAnyRow is set unless the fake refuses the address refused@alder.example.
	TakesAnyRow bool
	// CheckSendsNoKey is set where a key cannot be tried without delivering.
	CheckSendsNoKey bool
}

const (
	vendor   = "vendor"
	email    = "ana@alder.example"
	wrongKey = "a-wrong-secret-key"
)

// Run tests what the worker relies on in every destination.
func Run(t *testing.T, start func() Subject) {
	for name, test := range map[string]func(suite){
		"check writes nothing": suite.check,
		"repeated delivery":    suite.repeat,
		"rate limit":           suite.rateLimit,
		"bad key":              suite.badKey,
		"hang":                 suite.hang,
		"bad row in a batch":   suite.badRow,
		"trouble at each call": suite.trouble,
		"no secret in errors":  suite.secrets,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(suite{t, start})
		})
	}
}

type suite struct {
	*testing.T
	start func() Subject
}

func (s suite) open(key string) (Subject, crm.Destination) {
	s.Helper()
	subject := s.start()
	s.Cleanup(subject.Vendor.Close)
	d, err := subject.New(key, remote.Gates{}.New(vendor, 0), new(Journal))
	if err != nil {
		s.Fatal(err)
	}
	return subject, d
}

// holds wants one copy in a CRM. Anywhere else a delivery is at least once, so it allows most.
func (s suite) holds(subject Subject, d crm.Destination, email string, most int) {
	s.Helper()
	if _, keeps := d.(crm.Keeper); keeps {
		most = 1
	}
	if n := subject.Copies(email); n < 1 || n > most {
		s.Errorf("%d copies of %s, want 1 to %d", n, email, most)
	}
}

func (s suite) hides(err error, secret string) {
	s.Helper()
	if strings.Contains(fmt.Sprintf("%+v", err), secret) {
		s.Errorf("a secret is in: %v", err)
	}
}

func (s suite) check() {
	subject, d := s.open(fake.Key)
	before, err := d.Check(s.Context())
	after, _ := d.Check(s.Context())
	if err != nil || fmt.Sprint(before) != fmt.Sprint(after) || subject.Copies("") > 0 {
		s.Errorf("Check failed or changed something: %v, %q then %q", err, before, after)
	}
}

func (s suite) repeat() {
	subject, d := s.open(fake.Key)
	Deliver(s, d, Record(email))
	Deliver(s, d, Record(email))
	s.holds(subject, d, email, 2)
}

func (s suite) rateLimit() {
	throttled := func(seconds string) fake.Reply {
		return fake.Reply{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {seconds}}, Body: "slow down"}
	}
	subject, d := s.open(fake.Key)
	Deliver(s, d, Record("first@alder.example")) // a gate slows down after a 429, so set-up calls come before it
	subject.Vendor.Script(throttled("0"))
	Deliver(s, d, Record(email))
	s.holds(subject, d, email, 1)

	subject.Vendor.Script(throttled("3600"))
	wait := fault.Of(Refused(s, d, fault.KindWait, Record("bo@birch.example")))
	calls, _ := subject.Vendor.Calls()
	_ = Refused(s, d, fault.KindWait, Record("bo@birch.example"))
	if later, _ := subject.Vendor.Calls(); later != calls || wait.Vendor != vendor || time.Until(wait.Until) < 30*time.Minute {
		s.Errorf("%d more calls, and a pause of %q until %v; want none, and this vendor's for an hour", later-calls, wait.Vendor, wait.Until)
	}
}

func (s suite) badKey() {
	subject, d := s.open(wrongKey)
	s.hides(Refused(s, d, fault.KindNeedsPerson, Record(email)), wrongKey)
	if subject.CheckSendsNoKey {
		return
	}
	_, d = s.open(wrongKey)
	_, err := d.Check(s.Context())
	if s.hides(err, wrongKey); err == nil {
		s.Error("Check passed with a wrong key")
	}
}

func (s suite) hang() {
	subject, d := s.open(fake.Key)
	subject.Vendor.Misbehave(fake.Faults{Hold: make(chan struct{})})
	ctx, cancel := context.WithTimeout(s.Context(), 50*time.Millisecond)
	defer cancel()
	if err := d.Deliver(ctx, Deliveries(Record(email)))[0]; !fault.Is(err, fault.KindTryAgain) {
		s.Errorf("got %v, want the lead tried again", err)
	}
}

func (s suite) badRow() {
	subject, d := s.open(fake.Key)
	emails := []string{email, "refused@alder.example", "o'neil@birch.example"}
	for i, err := range d.Deliver(s.Context(), Deliveries(Record(emails[0]), Record(emails[1]), Record(emails[2]))) {
		switch bad := i == 1 && !subject.TakesAnyRow; {
		case bad != fault.Is(err, fault.KindBadRow), !bad && err != nil:
			s.Errorf("%s: %v", emails[i], err)
		case !bad:
			s.holds(subject, d, emails[i], 1)
		}
	}
}

// trouble spoils each call of a first delivery in turn. A second delivery must then finish the job.
func (s suite) trouble() {
	subject, d := s.open(fake.Key)
	Deliver(s, d, Record(email))
	calls, _ := subject.Vendor.Calls()
	for call := range calls {
		for _, spoilt := range []fake.Reply{{Lost: true}, {Status: http.StatusBadGateway, Body: "<html>Bad gateway</html>"}} {
			subject, d := s.open(fake.Key)
			subject.Vendor.Script(append(make([]fake.Reply, call), spoilt)...)
			if err := d.Deliver(s.Context(), Deliveries(Record(email)))[0]; fault.Is(err, fault.KindTryAgain) {
				Deliver(s, d, Record(email))
			} else if err != nil {
				s.Errorf("with %+v at call %d: got %v, want the lead tried again", spoilt, call, err)
			}
			s.holds(subject, d, email, 2)
		}
	}
}

func (s suite) secrets() {
	for _, status := range []int{http.StatusFound, http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, http.StatusInternalServerError} {
		subject, d := s.open(fake.Key)
		Deliver(s, d, Record(email))
		echo := fake.Reply{Status: status, Body: "you sent " + cmp.Or(subject.Secret, fake.Key)}
		subject.Vendor.Script(echo, echo)
		err := d.Deliver(s.Context(), Deliveries(Record("bo@birch.example")))[0]
		if s.hides(err, fake.Key); err == nil {
			s.Errorf("a %d counted as delivered", status)
		}
	}
	subject, d := s.open(fake.Key)
	subject.Vendor.Close()
	s.hides(Refused(s, d, fault.KindTryAgain, Record(email)), fake.Key)
	_, err := d.Check(s.Context())
	if s.hides(err, fake.Key); err == nil {
		s.Error("Check passed without a server")
	}
}
