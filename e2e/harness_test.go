// Package e2e tests the built binary against fake vendors on loopback ports.
package e2e

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/service"
)

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "leadline-e2e")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "leadline.exe")
	args := []string{"build", "-o", binary}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	if out, err := exec.Command("go", append(args, "../cmd/leadline")...).CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	m.Run()
}

// noLimits keeps tests from waiting out the vendors' published rates.
const noLimits = "limits: {apollo: 0, model: 0, hubspot: 0, slack: 0, sheets: 0, salesforce: 0, webhook: 0}\n"

// site is a user's folder, with its own ledger and vendors.
type site struct {
	t       *testing.T
	dir     string
	env     map[string]string
	apollo  *fake.Apollo
	model   *fake.Model
	hubspot *fake.HubSpot
}

// newSite starts the vendors and writes the pipeline file. The test runs in parallel with others.
func newSite(t *testing.T, pipeline string) *site {
	t.Helper()
	t.Parallel()
	s := &site{t: t, dir: t.TempDir(), apollo: fake.NewApollo(), model: fake.NewModel(), hubspot: fake.NewHubSpot()}
	for _, v := range []*fake.Vendor{s.apollo.Vendor, s.model.Vendor, s.hubspot.Vendor} {
		t.Cleanup(v.Close)
	}
	s.env = map[string]string{
		"LEADLINE_DATA_DIR": filepath.Join(s.dir, "data"), "LEADLINE_ADDR": "127.0.0.1:0", "GORACE": "halt_on_error=1 atexit_sleep_ms=0",
		"APOLLO_BASE_URL": s.apollo.URL, "APOLLO_API_KEY": fake.Key,
		"OPENAI_BASE_URL": s.model.URL, "OPENAI_API_KEY": fake.Key,
		"HUBSPOT_BASE_URL": s.hubspot.URL, "HUBSPOT_TOKEN": fake.Key,
	}
	s.configure(pipeline)
	return s
}

// configure writes the pipeline file, with Apollo alone and no rate limits unless it says otherwise.
func (s *site) configure(pipeline string) {
	if !strings.Contains(pipeline, "providers:") {
		pipeline += "\nproviders: [apollo]"
	}
	if !strings.Contains(pipeline, "limits:") {
		pipeline += "\n" + noLimits
	}
	s.write("leadline.yaml", pipeline)
}

func (s *site) write(name, content string) string {
	s.t.Helper()
	if err := os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o600); err != nil {
		s.t.Fatal(err)
	}
	return name
}

func (s *site) read(name string) string {
	s.t.Helper()
	data, err := os.ReadFile(filepath.Join(s.dir, name))
	if err != nil {
		s.t.Fatal(err)
	}
	return string(data)
}

// list writes leads.csv with n people, p0@co0.example and so on, spread over some domains.
func (s *site) list(n, domains int) string {
	var b strings.Builder
	b.WriteString("email,first_name,last_name,title\n")
	for i := range n {
		fmt.Fprintf(&b, "p%d@co%d.example,Pat,Lee,VP Sales\n", i, i%domains)
	}
	return s.write("leads.csv", b.String())
}

// rows reads a CSV file into one map per row.
func (s *site) rows(name string) (rows []map[string]string) {
	s.t.Helper()
	records, err := csv.NewReader(strings.NewReader(s.read(name))).ReadAll()
	if err != nil {
		s.t.Fatal(err)
	}
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, header := range records[0] {
			row[header] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// output can be read while a process writes it.
type output struct {
	mu  sync.Mutex
	buf bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buf.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buf.String()
}

type process struct {
	*exec.Cmd
	stdout, stderr output
}

// start runs the binary in the background. It is killed when the test ends.
func (s *site) start(args ...string) *process {
	s.t.Helper()
	p := &process{Cmd: exec.CommandContext(s.t.Context(), binary, args...)}
	p.Dir, p.Stdout, p.Stderr = s.dir, &p.stdout, &p.stderr
	for name, value := range s.env {
		p.Env = append(p.Env, name+"="+value)
	}
	if err := p.Start(); err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() {
		p.kill()
		if all := p.stdout.String() + p.stderr.String(); strings.Contains(all, fake.Key) || strings.Contains(all, "DATA RACE") {
			s.t.Errorf("leadline %v printed a secret or met a data race:\n%s", args, all)
		}
	})
	return p
}

// kill is kill -9.
func (p *process) kill() {
	_ = p.Process.Kill()
	_ = p.Wait()
}

// run runs the binary to its end, wants an exit status, and returns both outputs.
func (s *site) run(status int, args ...string) (stdout, stderr string) {
	s.t.Helper()
	p := s.start(args...)
	_ = p.Wait()
	if got := p.ProcessState.ExitCode(); got != status {
		s.t.Fatalf("leadline %v ended with %d, want %d\n%s%s", args, got, status, &p.stdout, &p.stderr)
	}
	return p.stdout.String(), p.stderr.String()
}

// enrich runs a file and returns its report, whose counts must add up.
func (s *site) enrich(status int, file string, flags ...string) service.Report {
	s.t.Helper()
	stdout, _ := s.run(status, append([]string{"enrich", file, "--json"}, flags...)...)
	r := decode[service.Report](s.t, stdout)
	equal(s.t, "rows accounted for", r.Enriched+r.Duplicates+r.Rejected+r.Waiting+r.Failed, r.Rows)
	return r
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return value
}

// eventually waits for something that another process does.
func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	tick, deadline := time.Tick(10*time.Millisecond), time.After(2*time.Minute)
	for !happened() {
		select {
		case <-tick:
		case <-deadline:
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}
