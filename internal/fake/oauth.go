package fake

import (
	"net/http"
	"strconv"
)

// sessions hands out access tokens, which start with Key so that a leak of one is noticed.
type sessions struct {
	vendor        *Vendor
	epoch, logins int
}

// FirstToken is the access token until sessions are ended.
const FirstToken = Key + "-session-0"

func (s *sessions) token() string { return Key + "-session-" + strconv.Itoa(s.epoch) }

func (s *sessions) login() string {
	s.logins++
	return s.token()
}

func (s *sessions) accepts(r *http.Request) bool {
	return r.Header.Get("Authorization") == "Bearer "+s.token()
}

// EndSessions makes every access token so far invalid.
func (s *sessions) EndSessions() { s.vendor.Locked(func() { s.epoch++ }) }

// Logins returns how many access tokens were handed out.
func (s *sessions) Logins() (n int) {
	s.vendor.Locked(func() { n = s.logins })
	return n
}

func refuseGrant(code, description string) Reply {
	return Reply{Status: http.StatusBadRequest, Body: Object{"error": code, "error_description": description}}
}
