package console

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	sessionTime = 7 * 24 * time.Hour
	linkTime    = time.Hour
)

// sessions signs cookies with a key derived from the token. They outlive a
// restart, hold in every process, and all end when the token changes.
type sessions struct {
	token, key []byte
	// cookie differs between ledgers, since a browser shares cookies among a host's ports.
	cookie string
	// links holds the end of each one-time code that is still unused.
	links sync.Map
}

func newSessions(token, ledgerID string) *sessions {
	return &sessions{token: []byte(token), key: sum([]byte(token), "console session "+ledgerID), cookie: "leadline_" + ledgerID}
}

func sum(key []byte, text string) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

func (s *sessions) isToken(given string) bool {
	return given != "" && hmac.Equal([]byte(given), s.token)
}

func (s *sessions) newCode() string {
	code := rand.Text()
	s.links.Store(code, time.Now().Add(linkTime))
	return code
}

func (s *sessions) redeem(code string) bool {
	end, ok := s.links.LoadAndDelete(code)
	return ok && time.Now().Before(end.(time.Time))
}

// seal returns the cookie's value for a session that ends at a Unix time.
func (s *sessions) seal(end int64) string {
	text := strconv.FormatInt(end, 10)
	return text + "." + base64.RawURLEncoding.EncodeToString(sum(s.key, text))
}

func (s *sessions) valid(r *http.Request) bool {
	cookie, err := r.Cookie(s.cookie)
	if err != nil {
		return false
	}
	text, _, _ := strings.Cut(cookie.Value, ".")
	end, err := strconv.ParseInt(text, 10, 64)
	return err == nil && time.Now().Unix() < end && hmac.Equal([]byte(cookie.Value), []byte(s.seal(end)))
}

func (s *sessions) open(w http.ResponseWriter, r *http.Request) {
	s.set(w, r, s.seal(time.Now().Add(sessionTime).Unix()), int(sessionTime.Seconds()))
}

func (s *sessions) close(w http.ResponseWriter, r *http.Request) { s.set(w, r, "", -1) }

func (s *sessions) set(w http.ResponseWriter, r *http.Request, value string, seconds int) {
	http.SetCookie(w, &http.Cookie{
		Name: s.cookie, Value: value, Path: "/", MaxAge: seconds,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: overHTTPS(r),
	})
}

// overHTTPS reports whether the browser's own connection is encrypted, also when a proxy ends it.
func overHTTPS(r *http.Request) bool {
	return r.TLS != nil || strings.HasPrefix(r.Header.Get("X-Forwarded-Proto"), "https") || strings.HasPrefix(r.Header.Get("Origin"), "https:")
}
