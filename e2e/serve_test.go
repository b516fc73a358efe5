package e2e

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

const (
	apiToken   = "test-api-token"
	formSecret = "test-form-secret"
	// demoForm takes JSON at /hooks/demo, with formSecret as the bearer token.
	demoForm = "forms: {demo: {kind: json, secret_env: DEMO_FORM_SECRET}}\n"
)

var listening = regexp.MustCompile(`"msg":"listening","url":"([^"]+)"`)

// serve starts the service with apiToken and formSecret, unless the test has set others, and returns its base URL.
func (s *site) serve() (*process, string) {
	s.t.Helper()
	for name, value := range map[string]string{"LEADLINE_API_TOKEN": apiToken, "DEMO_FORM_SECRET": formSecret} {
		if _, set := s.env[name]; !set {
			s.env[name] = value
		}
	}
	return s.listen("serve")
}

func (s *site) listen(command string) (*process, string) {
	s.t.Helper()
	p := s.start(command)
	var found []string
	eventually(s.t, command+" to listen", func() bool {
		log := p.stderr.String()
		if strings.Contains(log, "leadline: ") {
			s.t.Fatalf("%s did not start:\n%s", command, log)
		}
		found = listening.FindStringSubmatch(log)
		return found != nil
	})
	return p, found[1]
}

// httpAnswer is a response with its body read.
type httpAnswer struct {
	status int
	header http.Header
	body   string
}

// request sends one request, with headers as name and value in turn, and follows no redirect.
func (s *site) request(method, url, bearer, body string, headers ...string) httpAnswer {
	s.t.Helper()
	req, err := http.NewRequestWithContext(s.t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		s.t.Fatal(err)
	}
	if bearer != "" {
		req.Header.Set("Authorization", "Bearer "+bearer)
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		s.t.Fatal(err)
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	return httpAnswer{resp.StatusCode, resp.Header, string(data)}
}

// wantHTTP is request for an answer that must have a status. It returns the body.
func (s *site) wantHTTP(status int, method, url, bearer, body string, headers ...string) string {
	s.t.Helper()
	got := s.request(method, url, bearer, body, headers...)
	if got.status != status {
		s.t.Fatalf("%s %s answered %d, want %d: %s", method, url, got.status, status, got.body)
	}
	return got.body
}

func TestFormAndAPILeadsReachTheCRM(t *testing.T) {
	s := newSite(t, toHubSpot+demoForm)
	_, base := s.serve()
	s.wantHTTP(200, "GET", base+"/healthz", "", "")
	s.wantHTTP(200, "GET", base+"/readyz", "", "")
	for _, wrong := range []string{"", apiToken} {
		s.wantHTTP(401, "POST", base+"/hooks/demo", wrong, `{"email":"x@fir.example"}`)
	}
	s.wantHTTP(401, "POST", base+"/api/v1/leads", formSecret, `{"email":"x@fir.example"}`)

	s.wantHTTP(200, "POST", base+"/hooks/demo", formSecret, `{"email":"Ann@Alder.example","first_name":"Ann"}`)
	s.wantHTTP(200, "POST", base+"/api/v1/leads", apiToken, `{"email":"bo@birch.example"}`)
	eventually(t, "both contacts", func() bool { return s.hubspot.Count("contacts") == 2 })
	equal(t, "first name", s.hubspot.Contact("ann@alder.example")["firstname"], "Ann")
}

func TestTokenIsGeneratedOnceAndKeptPrivate(t *testing.T) {
	s := newSite(t, "")
	first, _ := s.listen("serve")
	token := strings.TrimSpace(s.read("data/api-token"))
	first.kill()

	second, base := s.listen("serve")
	s.wantHTTP(401, "POST", base+"/api/v1/leads", "", `{"email":"a@alder.example"}`)
	s.wantHTTP(200, "POST", base+"/api/v1/leads", token, `{"email":"a@alder.example"}`)
	if info, err := os.Stat(filepath.Join(s.dir, "data/api-token")); err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the token's file is not private: %v, %v", info, err)
	}
	elsewhere := first.stderr.String() + second.stderr.String() + s.read("data/ledger.db") + s.read("data/ledger.db-wal")
	equal(t, "token in a log or the ledger", strings.Contains(elsewhere, token), false)
}
