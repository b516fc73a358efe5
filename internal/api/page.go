package api

import (
	"errors"
	"html/template"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/leadline/leadline/internal/app"
	"github.com/leadline/leadline/internal/intake"
)

// page guards a form that anyone's browser can post, and answers as a browser expects.
type page struct {
	form    app.Form
	proxies []netip.Prefix
	visits  visits
}

var notice = template.Must(template.New("").Parse(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{{.Title}}</title>
<body style="font: 1.1rem/1.5 system-ui, sans-serif; max-width: 32rem; margin: 20vh auto; padding: 0 1rem">
<h1>{{.Title}}</h1>
<p>{{.Text}}</p>
`))

func (p *page) serve(w http.ResponseWriter, r *http.Request, take func(http.ResponseWriter, *http.Request) (receipt, error)) error {
	if err := p.allowOrigin(w, r); err != nil {
		return err
	}
	if limit := *p.form.PerMinute; limit > 0 && p.visits.count(visitor(r, p.proxies), time.Now()) > limit {
		w.Header().Set("Retry-After", "60")
		return refuse(http.StatusTooManyRequests, errors.New("too many submissions from your network; try again in a minute"))
	}
	got, err := take(w, r)
	if err != nil {
		return err
	}
	// A stranger learns only what they can correct: not who is excluded, who has asked before, or who was taken for a robot.
	if got.Batch = 0; got.Status != rejected || got.Reason == intake.ErrHoneypot.Error() || got.Reason == errNotAdmitted.Error() {
		got = receipt{Status: accepted}
	}
	switch {
	case fromScript(r):
		reply(w, http.StatusOK, got)
	case got.Status == rejected:
		show(w, http.StatusOK, "Please check the form", "We could not use it: "+got.Reason+". Go back and correct it.")
	case p.form.Redirect != "":
		http.Redirect(w, r, p.form.Redirect, http.StatusSeeOther)
	default:
		show(w, http.StatusOK, "Thank you", "We have your request.")
	}
	return nil
}

func (p *page) preflight(w http.ResponseWriter, r *http.Request) error {
	if err := p.allowOrigin(w, r); err != nil {
		return err
	}
	w.Header().Set("Access-Control-Allow-Methods", http.MethodPost)
	w.Header().Set("Access-Control-Allow-Headers", "*")
	w.Header().Set("Access-Control-Max-Age", "7200")
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func (p *page) allowOrigin(w http.ResponseWriter, r *http.Request) error {
	origin := "*"
	if len(p.form.Origins) > 0 {
		w.Header().Set("Vary", "Origin")
		if origin = r.Header.Get("Origin"); !slices.Contains(p.form.Origins, origin) {
			return refuse(http.StatusForbidden, errors.New("this form takes posts only from the sites in its origins"))
		}
	}
	w.Header().Set("Access-Control-Allow-Origin", origin)
	return nil
}

// fromScript reports whether a page's script waits for the answer, which must then not be a redirect.
func fromScript(r *http.Request) bool {
	return r.Header.Get("Sec-Fetch-Dest") == "empty" || strings.Contains(r.Header.Get("Accept")+r.Header.Get("Content-Type"), "json")
}

// fromVisitor reports whether a person will see the answer as a page.
func fromVisitor(r *http.Request) bool {
	return r.Method == http.MethodPost && strings.HasPrefix(r.URL.Path, "/hooks/") && strings.HasPrefix(r.Header.Get("Accept"), "text/html")
}

func show(w http.ResponseWriter, status int, title, text string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_ = notice.Execute(w, struct{ Title, Text string }{title, text})
}
