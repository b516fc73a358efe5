// Package bench measures the built binary against the project's fake vendors, on Linux:
//
//	go test ./bench -bench . -benchtime 1x -timeout 60m
package bench

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/testserver"
)

const (
	toHubSpot = "providers: [apollo]\ndestinations:\n  hubspot:\n"
	noLimits  = "limits: {apollo: 0, model: 0, hubspot: 0, slack: 0}\n"
	demoForm  = "forms: {demo: {kind: json, secret_env: DEMO_FORM_SECRET}}\n"
)

var binary = filepath.Join(os.TempDir(), fmt.Sprint("leadline-bench-", os.Getpid()))

var build = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-o", binary, "../cmd/leadline").CombinedOutput()
})

func TestMain(m *testing.M) {
	defer os.Remove(binary)
	m.Run()
}

// rig is a new ledger with its own vendors.
type rig struct {
	*testing.B
	dir     string
	env     []string
	apollo  *fake.Apollo
	model   *fake.Model
	hubspot *fake.HubSpot
	slack   *fake.Slack
}

func newRig(b *testing.B, pipeline string) *rig {
	if runtime.GOOS != "linux" {
		b.Skip("CPU and memory are read from /proc")
	}
	if out, err := build(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	r := &rig{B: b, dir: b.TempDir(), apollo: fake.NewApollo(), model: fake.NewModel(), hubspot: fake.NewHubSpot(), slack: fake.NewSlack()}
	for _, v := range []*fake.Vendor{r.apollo.Vendor, r.model.Vendor, r.hubspot.Vendor, r.slack.Vendor} {
		b.Cleanup(v.Close)
	}
	r.env = []string{
		"LEADLINE_DATA_DIR=data", "APOLLO_BASE_URL=" + r.apollo.URL, "OPENAI_BASE_URL=" + r.model.URL, "HUBSPOT_BASE_URL=" + r.hubspot.URL,
		"SLACK_WEBHOOK_URL=" + r.slack.Webhook, "LEADLINE_ADDR=127.0.0.1:0",
	}
	for _, name := range []string{"APOLLO_API_KEY", "OPENAI_API_KEY", "HUBSPOT_TOKEN", "DEMO_FORM_SECRET", "LEADLINE_API_TOKEN"} {
		r.env = append(r.env, name+"="+fake.Key)
	}
	r.write("leadline.yaml", pipeline)
	b.ReportMetric(0, "ns/op")
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) write(name, content string) {
	r.must(os.WriteFile(filepath.Join(r.dir, name), []byte(content), 0o600))
}

// list writes leads.csv, with colleagues far apart.
func (r *rig) list(rows, companies int) {
	var b strings.Builder
	b.WriteString("email,first_name,last_name\n")
	for i := range rows {
		fmt.Fprintf(&b, "p%d@co%d.example,First%d,Last%d\n", i, i%companies, i, i)
	}
	r.write("leads.csv", b.String())
}

// The vendors' usual latencies.
const apolloTakes, modelTakes, hubspotTakes = 300 * time.Millisecond, 800 * time.Millisecond, 200 * time.Millisecond

// realistic gives the vendors their latencies, and these rate limits unless 0.
func (r *rig) realistic(apollo, model, hubspot int) {
	r.apollo.Misbehave(fake.Faults{Latency: apolloTakes, PerSecond: apollo})
	r.model.Misbehave(fake.Faults{Latency: modelTakes, PerSecond: model})
	r.hubspot.Misbehave(fake.Faults{Latency: hubspotTakes, PerSecond: hubspot})
}

// cluster moves the ledger to PostgreSQL and the queue to Redis.
func (r *rig) cluster() {
	r.env = append(r.env, "LEADLINE_DATABASE_URL="+testserver.Postgres(r), "LEADLINE_REDIS_URL="+testserver.Redis(r))
}

func (r *rig) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.Context(), binary, args...)
	cmd.Dir, cmd.Env = r.dir, r.env
	return cmd
}

// usage is what one run took.
type usage struct {
	wall, cpu time.Duration
	peakMB    float64
}

func (r *rig) run(args ...string) (u usage) {
	cmd, start := r.command(args...), time.Now()
	var output strings.Builder
	cmd.Stderr = &output
	r.must(cmd.Start())
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	// The peak in the exit status would include this process's memory, from before the exec.
	for tick := time.Tick(20 * time.Millisecond); ; {
		select {
		case <-tick:
			u.peakMB = max(u.peakMB, megabytes(cmd, "VmHWM"))
		case err := <-done:
			if err != nil {
				r.Fatalf("leadline %v: %v\n%s", args, err, &output)
			}
			u.wall, u.cpu = time.Since(start), cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()
			return u
		}
	}
}

func (r *rig) report(u usage) {
	r.ReportMetric(u.wall.Seconds(), "wall-s")
	r.ReportMetric(u.cpu.Seconds(), "cpu-s")
	r.ReportMetric(u.peakMB, "peak-MB")
}

func megabytes(cmd *exec.Cmd, field string) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
	_, rest, _ := strings.Cut(string(status), field+":")
	var kilobytes float64
	_, _ = fmt.Sscan(rest, &kilobytes)
	return kilobytes / 1024
}

func cpuTime(cmd *exec.Cmd) time.Duration {
	const user, system, clockTick = 13, 14, 10 * time.Millisecond
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", cmd.Process.Pid))
	fields := strings.Fields(string(stat))
	a, _ := strconv.Atoi(fields[user])
	b, _ := strconv.Atoi(fields[system])
	return time.Duration(a+b) * clockTick
}

var listening = regexp.MustCompile(`"msg":"listening","url":"([^"]+)"`)

// start runs serve or worker until the benchmark ends, and returns its address.
func (r *rig) start(command string) (*exec.Cmd, string) {
	cmd := r.command(command)
	log, err := cmd.StderrPipe()
	r.must(err)
	r.must(cmd.Start())
	r.Cleanup(func() { _ = cmd.Wait() })
	lines := bufio.NewScanner(log)
	for lines.Scan() {
		if found := listening.FindStringSubmatch(lines.Text()); found != nil {
			go func() {
				for lines.Scan() {
					continue
				}
			}()
			return cmd, found[1]
		}
	}
	r.Fatalf("%s did not start", command)
	return nil, ""
}

func (r *rig) await(happened func() bool) {
	r.Helper()
	for deadline := time.Now().Add(10 * time.Minute); !happened(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatal("gave up waiting")
		}
	}
}

// contacts fails the benchmark unless exactly n leads arrive.
func (r *rig) contacts(n int) {
	r.Helper()
	r.await(func() bool { return r.hubspot.Count("contacts") >= n })
	if got := r.hubspot.Count("contacts"); got != n {
		r.Fatalf("%d contacts, want %d", got, n)
	}
}

func percentileMillis(times []time.Duration, p int) float64 {
	slices.Sort(times)
	return times[(len(times)*p+99)/100-1].Seconds() * 1000
}
