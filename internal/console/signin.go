package console

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// ownPath matches an address that no browser reads as another site's.
var ownPath = regexp.MustCompile(`^/[a-z][^\s\\]*$`)

type signInView struct {
	// Next is the page that was asked for.
	Next    string
	Problem string
}

// SignInPath returns a path that signs one browser in, once, on this process and within the hour.
func (c *Console) SignInPath() string { return "/sign-in/" + c.sessions.newCode() }

func (c *Console) signedIn(h handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if c.sessions.valid(r) {
			return h(w, r)
		}
		if next := r.URL.RequestURI(); r.Method == http.MethodGet && ownPath.MatchString(next) {
			return seeOther(w, r, "/sign-in?next="+url.QueryEscape(next))
		}
		return seeOther(w, r, "/sign-in")
	}
}

func (c *Console) signInPage(w http.ResponseWriter, r *http.Request) error {
	return render(w, r, "signin", signInView{Next: r.FormValue("next")})
}

func (c *Console) signIn(w http.ResponseWriter, r *http.Request) error {
	r.Body = http.MaxBytesReader(w, r.Body, 16<<10)
	next := r.PostFormValue("next")
	if !c.sessions.isToken(strings.TrimSpace(r.PostFormValue("token"))) {
		return renderStatus(w, r, http.StatusUnauthorized, "signin", signInView{next, "That is not this installation's API token."})
	}
	if !ownPath.MatchString(next) {
		next = "/"
	}
	c.sessions.open(w, r)
	return seeOther(w, r, next)
}

func (c *Console) signInByLink(w http.ResponseWriter, r *http.Request) error {
	if c.sessions.redeem(r.PathValue("code")) {
		c.sessions.open(w, r)
	} else if !c.sessions.valid(r) {
		return renderStatus(w, r, http.StatusUnauthorized, "signin", signInView{Problem: "That link has been used or has expired. Sign in with the API token."})
	}
	return seeOther(w, r, "/")
}

func (c *Console) signOut(w http.ResponseWriter, r *http.Request) error {
	c.sessions.close(w, r)
	return seeOther(w, r, "/sign-in")
}
