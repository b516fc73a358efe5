package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"github.com/leadline/leadline/internal/fake"
)

const scriptName = "<script>document.title='ran'</script>"

// zoomReport has the job titles under a header that no rule knows, a second session of one person, and a row without an address.
const zoomReport = "\ufeff" + `Attendee Report
Report Generated:,"Oct 14, 2026 11:20 AM"
Host Details,
Attended,User Name (Original Name),Email,Join Time
Yes,Webinar Team,webinars@ourcompany.example,"Oct 14, 2026 09:55:02"
Attendee Details,
Attended,User Name (Original Name),First Name,Last Name,Email,Organization,Day to day,Join Time
Yes,Hana Petrov,Hana,Petrov,hana@glimmerdock.example,Glimmerdock,VP Sales,"Oct 14, 2026 10:01:00"
Yes,Hana Petrov,Hana,Petrov,hana@glimmerdock.example,,,"Oct 14, 2026 10:23:00"
Yes,Mal,` + scriptName + `,Vale,mal@ironthistle.example,<img src=x onerror=alert(1)>,COO,"Oct 14, 2026 10:00:00"
Yes,Call-in,Call,In,not an address,,,"Oct 14, 2026 10:09:00"
`

// tab is Chromium with one page. It can reach only the loopback address, and saves downloads in the site's folder.
type tab struct {
	*site
	ctx context.Context
}

func (s *site) browse() tab {
	s.t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" {
		s.t.Skip("chromium is not on PATH")
	} else if err != nil {
		s.t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	s.t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.NoFirstRun, chromedp.WindowSize(1280, 1400), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	})...)
	s.t.Cleanup(cancel)
	ctx, _ = chromedp.NewContext(ctx)
	messages, watched := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(watched)
		for m, err := range messages {
			if err == nil && (m.IsException() || m.Source == "security") {
				s.t.Errorf("the page reported: %s", m)
			}
		}
	}()
	s.t.Cleanup(func() {
		_ = chromedp.Cancel(ctx)
		<-watched
	})
	allow := browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: s.dir}
	if _, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, allow); err != nil {
		s.t.Fatal(err)
	}
	return tab{s, ctx}
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// follow clicks something that loads another page.
func (b tab) follow(selector chromedp.CSS) {
	b.t.Helper()
	if _, err := chromedp.RunResponse(b.ctx, chromedp.Click(selector)); err != nil {
		b.t.Fatal(err)
	}
}

// see waits until the page shows all of some texts.
func (b tab) see(texts ...string) {
	b.t.Helper()
	var shown string
	defer func() {
		if b.t.Failed() {
			b.t.Log(shown)
		}
	}()
	eventually(b.t, "the page to show "+strings.Join(texts, " and "), func() bool {
		shown, _ = chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText")) // it fails between pages
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(shown, text) })
	})
}

func (b tab) choose(name, content string) {
	b.t.Helper()
	b.do(chromedp.SetUploadFiles(chromedp.CSS("[name=file]"), []string{filepath.Join(b.dir, b.write(name, content))}))
}

func TestAListThroughChromium(t *testing.T) {
	s := newSite(t, toHubSpot)
	b := s.browse()
	_, base := s.serve()
	s.hubspot.Edit("hana@glimmerdock.example", map[string]string{"company": "Glimmerdock Group"})

	b.do(chromedp.Navigate(base+"/upload"), chromedp.SendKeys(chromedp.CSS("[name=token]"), apiToken))
	b.follow("button")
	b.choose("notes.csv", "name,company\nAnn,Alder\n")
	b.see("no column holds email addresses")
	b.choose("two.csv", "Email,Email\nann@alder.example,bo@birch.example\n")
	b.see("Which column holds")
	b.do(chromedp.SendKeys(chromedp.CSS(`[id="column.email"]`), "E"))
	b.see("ann@alder.example", "Start with 1 lead")

	b.choose("Routing webinar.csv", zoomReport)
	b.see("Rejected: ", scriptName, "1 duplicate merged", "1 to create", "Start with 2 leads")
	b.do(chromedp.SendKeys(chromedp.CSS(`[id="column.title"]`), "D"))
	b.see("VP Sales", "Start with 2 leads")
	equal(t, "credits before the start", s.apollo.Credits(), 0)

	hold := make(chan struct{})
	s.apollo.Misbehave(fake.Faults{Hold: hold})
	b.follow("#start")
	b.see("Routing webinar", "Running", "0 of 2")
	close(hold)
	b.see("Finished", "2 of 2", `"not an address" is not an email address`)
	equal(t, "the corrected column in the CRM", s.hubspot.Contact("mal@ironthistle.example")["jobtitle"], "COO")

	b.do(chromedp.Click(chromedp.CSS(`a[href$="/results/csv"]`)))
	const download = "routing-webinar-enriched.csv"
	eventually(t, "the download", func() bool { _, err := os.Stat(filepath.Join(s.dir, download)); return err == nil })
	rows := s.rows(download)
	equal(t, "rows", len(rows), 2)
	equal(t, "first row", rows[0]["email"]+" "+rows[0]["title"]+" "+rows[0]["industry"], "hana@glimmerdock.example VP Sales logistics")

	b.follow(`a[href^="/leads/mal"]`)
	b.see(scriptName+" Vale", "<img src=x onerror=alert(1)>", "HubSpot contacts: created")
	injected, err := chromedp.Run(b.ctx, chromedp.Evaluate[int](`document.querySelectorAll("main script, main img").length`))
	if err != nil || injected != 0 {
		t.Errorf("a lead's text became %d elements: %v", injected, err)
	}

	b.do(chromedp.Navigate(base + "/batches/1/undo"))
	b.see("To put back")
	b.follow("button.danger")
	b.see("Routing webinar is undone")
	equal(t, "title after the undo", s.hubspot.Contact("hana@glimmerdock.example")["jobtitle"], "")
}
