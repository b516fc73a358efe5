package e2e

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/ledger"
)

// settled waits until nothing is left to do for a person, and returns their story.
func (s *site) settled(base, email string) (story ledger.Story) {
	s.t.Helper()
	eventually(s.t, "the work on "+email, func() bool {
		story = decode[ledger.Story](s.t, s.wantHTTP(200, "GET", base+"/api/v1/leads/"+email, apiToken, ""))
		return len(story.Pending) == 0
	})
	return story
}

func signWithFormSecret(text string) string {
	mac := hmac.New(sha256.New, []byte(formSecret))
	mac.Write([]byte(text))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func TestOneSubmissionIsOneLeadAndOneAlert(t *testing.T) {
	s := newSite(t, demoForm+"destinations: {hubspot: {}, slack: {}}")
	slack := fake.NewSlack()
	t.Cleanup(slack.Close)
	s.env["SLACK_WEBHOOK_URL"] = slack.Webhook
	p, base := s.serve()
	post := func(id, want string) {
		t.Helper()
		contains(t, s.wantHTTP(200, "POST", base+"/hooks/demo", formSecret, `{"submission_id":"`+id+`","email":"ann@alder.example"}`), want)
	}
	// Another lead goes first, so that the next calls to the CRM are one read and one write.
	s.wantHTTP(200, "POST", base+"/hooks/demo", formSecret, `{"email":"bo@birch.example"}`)
	s.settled(base, "bo@birch.example")
	before, _ := s.hubspot.Calls()
	s.hubspot.Script(fake.Reply{}, fake.Reply{Lost: true})

	post("s-1", "accepted")
	post("s-1", "duplicate")
	s.settled(base, "ann@alder.example")
	after, _ := s.hubspot.Calls()
	equal(t, "calls: a read, the write whose reply is lost, and a read", after-before, 3)
	p.kill()
	_, base = s.serve()
	post("s-1", "duplicate")
	story := s.settled(base, "ann@alder.example")
	equal(t, "touches", len(story.Touches), 1)
	equal(t, "alerts, with Bo's", len(slack.Messages()), 2)

	post("s-2", "accepted")
	equal(t, "touches", len(s.settled(base, "ann@alder.example").Touches), 2)
	equal(t, "alerts, with Bo's", len(slack.Messages()), 3)
	equal(t, "contacts, with Bo", s.hubspot.Count("contacts"), 2)
	equal(t, "look-ups", s.apollo.Asked()["alder.example"], 1)
}

func TestSignedForms(t *testing.T) {
	s := newSite(t, toHubSpot+`forms:
  survey: {kind: typeform, secret_env: DEMO_FORM_SECRET}
  flow: {kind: hubspot, secret_env: DEMO_FORM_SECRET, url: "https://www.example.com/leadline/hooks/flow"}`)
	_, base := s.serve()

	body := `{"event_type":"form_response","form_response":{"token":"k2","answers":[{"type":"email","email":"ann@alder.example","field":{"ref":"9c"}}]}}`
	s.wantHTTP(401, "POST", base+"/hooks/survey", "", body, "Typeform-Signature", "sha256="+signWithFormSecret("another body"))
	s.wantHTTP(200, "POST", base+"/hooks/survey", "", body, "Typeform-Signature", "sha256="+signWithFormSecret(body))
	body = strings.NewReplacer(`"form_response",`, `"form_response_partial",`, "ann@", "cy@").Replace(body)
	contains(t, s.wantHTTP(200, "POST", base+"/hooks/survey", "", body, "Typeform-Signature", "sha256="+signWithFormSecret(body)), "ignored")

	// HubSpot signs the public address, which the proxy in front has rewritten.
	body, now := `{"email":"bo@birch.example"}`, strconv.FormatInt(time.Now().UnixMilli(), 10)
	s.wantHTTP(200, "POST", base+"/hooks/flow", "", body, "X-HubSpot-Request-Timestamp", now,
		"X-HubSpot-Signature-v3", signWithFormSecret("POSThttps://www.example.com/leadline/hooks/flow"+body+now))

	equal(t, "source", s.settled(base, "ann@alder.example").Lead.Source, "survey")
	equal(t, "source", s.settled(base, "bo@birch.example").Lead.Source, "flow")
	equal(t, "contacts", s.hubspot.Count("contacts"), 2)
}

func TestUnreadableSubmissionIsKeptOnceAndStaysOutOfTheLog(t *testing.T) {
	s := newSite(t, demoForm)
	p, base := s.serve()
	for range 2 {
		contains(t, s.wantHTTP(200, "POST", base+"/hooks/demo?secret="+formSecret, "", `{"email":"Nora at home","message":"Call 555 0104"}`),
			`"rejected"`, `"batch":1`, "not an email address")
	}
	s.wantHTTP(422, "POST", base+"/api/v1/leads", apiToken, `{"email":"Nora at home"}`)
	s.wantHTTP(404, "GET", base+"/api/v1/leads/Nora@alder.example", apiToken, "")
	equal(t, "copies kept", strings.Count(s.wantHTTP(200, "GET", base+"/api/v1/batches/1/rejects", apiToken, ""), "Call 555 0104"), 1)

	p.kill()
	contains(t, p.stderr.String(), `"form":"demo"`, `"route":"GET /api/v1/leads/{email}"`)
	for line := range strings.Lines(p.stderr.String()) {
		decode[struct{ Msg string }](t, line)
		for _, private := range []string{"Nora", "555 0104", formSecret, apiToken, "/sign-in/"} {
			equal(t, private+" in "+line, strings.Contains(line, private), false)
		}
	}
}

func TestHTMLForm(t *testing.T) {
	const origin, thanks = "https://www.example.com", "https://www.example.com/thanks"
	s := newSite(t, toHubSpot+`budget: {daily_credits: 100, daily_model_usd: 1}
forms: {site: {kind: html, origins: ["https://WWW.example.com/"], redirect: "`+thanks+`", per_minute: 4}}`)
	_, base := s.serve()
	post := func(status int, body string, headers ...string) httpAnswer {
		t.Helper()
		usual := []string{"Origin", origin, "Accept", "text/html", "X-Forwarded-For", "203.0.113.1", "Content-Type", "application/x-www-form-urlencoded"}
		got := s.request("POST", base+"/hooks/site", "", body, append(usual, headers...)...)
		equal(t, "status of "+body, got.status, status)
		return got
	}
	post(403, "email=x@fir.example", "Origin", "https://other.example")
	equal(t, "redirect", post(303, "name=Ann+Oak&email=ann%40alder.example").header.Get("Location"), thanks)
	post(303, "name=Ann+Oak&email=ann%40alder.example")
	post(303, "email=robot@fir.example&_gotcha=x")
	page := post(200, "email=%3Cscript%3E").body
	contains(t, page, "&lt;script&gt;", "not an email address")
	contains(t, post(429, "email=x@fir.example").body, "<h1>", "try again in a minute")

	script := post(200, "email=bo@birch.example", "X-Forwarded-For", "203.0.113.2", "Accept", "application/json")
	equal(t, "answer to a script", script.body, `{"status":"accepted"}`+"\n")
	equal(t, "CORS", script.header.Get("Access-Control-Allow-Origin"), origin)

	equal(t, "touches after a double click", len(s.settled(base, "ann@alder.example").Touches), 1)
	s.settled(base, "bo@birch.example")
	equal(t, "contacts", s.hubspot.Count("contacts"), 2)
	contains(t, s.wantHTTP(200, "GET", base+"/api/v1/batches/1/rejects", apiToken, ""), "robot@fir.example")
}

func TestFormsThatCannotWorkAreRefusedAtStart(t *testing.T) {
	s := newSite(t, "")
	s.env["SECRET"] = "not base64!"
	for form, reason := range map[string]string{
		"{kind: html}":                                     "needs budget.daily_credits",
		"{kind: html, secret_env: SECRET}":                 "can keep no secret",
		"{kind: html, origins: [www.example.com]}":         "a scheme and a host",
		"{kind: html, redirect: /thanks}":                  "a full address",
		"{kind: tally}":                                    "secret_env must name",
		"{kind: tally, secret_env: UNSET}":                 "set UNSET",
		"{kind: standard, secret_env: SECRET}":             "whsec_",
		"{kind: fax, secret_env: SECRET}":                  "kind must be one of",
		"{kind: json, secret_env: SECRET, honeypot: x}":    "for kind html only",
		"{kind: json, secret_env: SECRET, fields: {a: b}}": `no field "a"`,
	} {
		s.configure(fmt.Sprintf("forms: {demo: %s}", form))
		_, stderr := s.run(1, "serve")
		contains(t, stderr, "forms.demo: ", reason)
	}
}
