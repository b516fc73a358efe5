package console

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/leadline/leadline/internal/app"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/service"
)

func TestLinkSignsInOnce(t *testing.T) {
	c := New(service.Service{App: &app.App{Ledger: &ledger.Ledger{ID: "one"}}}, "token")
	c.sessions.links.Store("old", time.Now().Add(-time.Second))
	link := c.SignInPath()
	for _, step := range []struct {
		path            string
		status, cookies int
	}{{link, 303, 1}, {link, 401, 0}, {"/sign-in/old", 401, 0}, {"/sign-in/guess", 401, 0}} {
		w := httptest.NewRecorder()
		c.ServeHTTP(w, httptest.NewRequest(http.MethodGet, step.path, nil))
		if cookies := len(w.Header().Values("Set-Cookie")); w.Code != step.status || cookies != step.cookies {
			t.Errorf("%s gave %d and %d cookies, want %d and %d", step.path, w.Code, cookies, step.status, step.cookies)
		}
	}
}

func TestSessionEnds(t *testing.T) {
	s := newSessions("token", "one")
	for left, want := range map[time.Duration]bool{time.Hour: true, -time.Second: false} {
		r := httptest.NewRequest(http.MethodGet, "/", nil)
		r.AddCookie(&http.Cookie{Name: s.cookie, Value: s.seal(time.Now().Add(left).Unix())})
		if got := s.valid(r); got != want {
			t.Errorf("a session with %v left is valid: %v", left, got)
		}
	}
}

func TestTimeLeftFollowsThePace(t *testing.T) {
	start, ok := parseMark(mark{time.Unix(1000, 0), 900}.String())
	for left, want := range map[int]string{60: "5 seconds", 800: "8 minutes", 899: "15 hours"} {
		if got := roughly(start.until(mark{time.Unix(1060, 0), left})); !ok || got != want {
			t.Errorf("from 900 to %d in a minute leaves %q, want %q", left, got, want)
		}
	}
	if got := start.until(mark{time.Unix(1060, 0), 900}); got != 0 {
		t.Errorf("no progress gave an estimate of %v", got)
	}
}
