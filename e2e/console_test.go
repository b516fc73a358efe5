package e2e

import (
	"html"
	"maps"
	"mime/multipart"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/leadline/leadline/internal/fake"
)

// visitor uses the console as a browser without scripts would.
type visitor struct {
	*site
	base, cookie string
}

const formEncoded = "application/x-www-form-urlencoded"

func (s *site) visit() visitor {
	s.t.Helper()
	_, base := s.serve()
	return s.signIn(base)
}

func (s *site) signIn(base string) visitor {
	s.t.Helper()
	answer := s.request("POST", base+"/sign-in", "", "token="+apiToken, "Content-Type", formEncoded)
	cookie, _, _ := strings.Cut(answer.header.Get("Set-Cookie"), ";")
	return visitor{s, base, cookie}
}

// get returns a page with its entities decoded.
func (v visitor) get(path string) string {
	v.t.Helper()
	return html.UnescapeString(v.wantHTTP(200, "GET", v.base+path, "", "", "Cookie", v.cookie))
}

func (v visitor) press(status int, path string) string {
	v.t.Helper()
	return v.wantHTTP(status, "POST", v.base+path, "", "", "Cookie", v.cookie)
}

func (v visitor) await(path, text string) {
	v.t.Helper()
	eventually(v.t, path+" to show "+text, func() bool { return strings.Contains(v.get(path), text) })
}

// upload sends one step of an upload, with fields as name and value in turn.
func (v visitor) upload(status int, step, file string, fields ...string) string {
	v.t.Helper()
	var body strings.Builder
	form := multipart.NewWriter(&body)
	for field := range slices.Chunk(fields, 2) {
		_ = form.WriteField(field[0], field[1])
	}
	part, _ := form.CreateFormFile("file", "list.csv")
	_, _ = part.Write([]byte(file))
	_ = form.Close()
	return html.UnescapeString(v.wantHTTP(status, "POST", v.base+"/upload/"+step, "", body.String(), "Cookie", v.cookie, "Content-Type", form.FormDataContentType()))
}

func TestConsoleNeedsASession(t *testing.T) {
	s := newSite(t, "")
	first, base := s.serve()
	v := s.signIn(base)
	for _, cookie := range []string{"", v.cookie + "x", strings.Replace(v.cookie, "=", "=9", 1)} {
		for _, route := range []string{"GET /", "GET /leads", "GET /export/csv", "GET /batches/1/results/csv", "POST /retry", "POST /upload/start"} {
			method, path, _ := strings.Cut(route, " ")
			contains(t, s.request(method, base+path, "", "", "Cookie", cookie).header.Get("Location"), "/sign-in")
		}
	}
	s.wantHTTP(401, "POST", base+"/sign-in", "", "token=wrong", "Content-Type", formEncoded)
	s.wantHTTP(403, "POST", base+"/retry", "", "", "Cookie", v.cookie, "Sec-Fetch-Site", "same-site")
	s.wantHTTP(403, "POST", base+"/retry", "", "", "Cookie", v.cookie, "Origin", "https://other.example")

	for next, want := range map[string]string{"/leads?tier=hot": "/leads?tier=hot", "//other.example": "/", `/\other.example`: "/", `/a/../\other.example`: "/"} {
		answer := s.request("POST", base+"/sign-in", "", "token="+apiToken+"&next="+url.QueryEscape(next), "Content-Type", formEncoded, "X-Forwarded-Proto", "https")
		equal(t, "page after "+next, answer.header.Get("Location"), want)
		contains(t, answer.header.Get("Set-Cookie"), "HttpOnly", "Secure", "SameSite=Lax")
		contains(t, answer.header.Get("Content-Security-Policy"), "default-src 'none'")
	}

	first.kill()
	second, base := s.serve()
	s.wantHTTP(200, "GET", base+"/", "", "", "Cookie", v.cookie)
	second.kill()
	s.env["LEADLINE_API_TOKEN"] = "another-api-token"
	_, base = s.serve()
	s.wantHTTP(303, "GET", base+"/", "", "", "Cookie", v.cookie)
}

func TestConsoleSaysWhatToDoNext(t *testing.T) {
	v := newSite(t, demoForm+`refresh: {schedule: "0 3 * * *"}`+"\nbudget: {daily_credits: 50}").visit()
	contains(t, v.get("/"), "No leads yet", v.base+"/hooks/demo", "None yet", "Old company facts are fetched again")
	contains(t, v.get("/batches"), "No batches yet")
	contains(t, v.get("/leads"), "No leads yet")
	for _, path := range []string{"/batches/7", "/batches/x", "/leads/nobody@alder.example", "/export/pdf", "/nowhere"} {
		v.wantHTTP(404, "GET", v.base+path, "", "", "Cookie", v.cookie)
	}

	v.wantHTTP(200, "POST", v.base+"/hooks/demo", formSecret, `{"email":"ann@alder.example"}`)
	v.request("POST", v.base+"/hooks/demo", formSecret, `{"email":"nonsense"}`)
	v.await("/batches/1", "Finished")
	contains(t, v.get("/"), "1 today", "of 50 credits a day", "1 unreadable that day")
}

func TestConsoleStoresNothingBeforeTheStart(t *testing.T) {
	v := newSite(t, toHubSpot).visit()
	const list = "Work,Email,Home\nann@alder.example,ann@private.example,Leeds\n"
	data := filepath.Join(v.dir, "data", "*")
	before, _ := filepath.Glob(data)
	contains(t, v.upload(200, "columns", list, "column.email", "Work"), "<td>ann@alder.example")
	contains(t, v.upload(200, "plan", list), "1 new", "1 to create")
	contains(t, v.upload(422, "columns", list, "column.company", "Home", "column.title", "Home"), `"Home" cannot be both`)
	contains(t, v.upload(422, "columns", ""), "the file is empty")
	contains(t, v.upload(422, "start", list), "name the event")
	contains(t, v.get("/batches"), "No batches yet")
	after, _ := filepath.Glob(data)
	equal(t, "the data folder is as it was", slices.Equal(after, before), true)
	equal(t, "credits and writes", v.apollo.Credits()+v.hubspot.Writes(), 0)
}

func TestConsoleSteersABatch(t *testing.T) {
	v := newSite(t, toHubSpot).visit()
	v.apollo.Limit(0)
	v.upload(201, "start", "email\nann@alder.example\nbo@birch.example\n", "source", "Expo")
	v.await("/", "Apollo is paused, with 2 leads waiting")
	contains(t, v.get("/leads?status=waiting&source=Expo&q=birch"), "bo@birch.example")
	contains(t, v.get("/leads?q=ann@alder.example"), `href="/leads/ann@alder.example"`)

	v.press(303, "/batches/1/pause")
	contains(t, v.get("/"), "Expo</a> is paused")
	v.apollo.Limit(-1)
	v.press(303, "/batches/1/resume")
	eventually(t, "a retry to get through", func() bool { // a vendor that has just refused is left alone for a moment
		v.press(303, "/batches/1/retry")
		return strings.Contains(v.get("/batches/1"), "Finished")
	})
	equal(t, "contacts", v.hubspot.Count("contacts"), 2)

	v.upload(201, "start", "email\ncy@invalid.example\nnone\n", "source", "Fair")
	v.await("/batches/2", "Partly failed")
	contains(t, v.get("/"), "Enrichment failed for 1 lead", "Invalid parameter")
	contains(t, v.get("/leads?status=failed"), "cy@invalid.example")
	contains(t, v.get("/batches/2/rejects"), "3,", "not an email address")

	v.apollo.Misbehave(fake.Faults{Fail: 1})
	v.upload(201, "start", "email\ndi@damson.example\n", "source", "Meetup")
	v.await("/batches/3", "is being tried again")
	contains(t, v.get("/batches/3/cancel"), "Cancel Meetup?")
	v.press(303, "/batches/3/cancel")
	contains(t, v.get("/batches/3"), "Cancelled")
}

func TestConsoleListsAndExportsLeads(t *testing.T) {
	v := newSite(t, "").visit()
	v.upload(201, "start", v.read(v.list(120, 7)), "source", "Expo & more")
	v.upload(201, "start", "email\nann@ghost.example\n", "source", "Fair")
	v.await("/batches/1", "Finished")
	v.await("/batches/2", "Finished")

	person, next := regexp.MustCompile(`href="/leads/([^"]+)"`), regexp.MustCompile(`rel="next" href="([^"]+)"`)
	for query, want := range map[string]int{
		"": 121, "sort=newest": 121, "source=Expo+%26+more": 120, "tier=unknown": 1, "status=not_found&source=Fair": 1,
		"q=P11": 11, "q=https://www.co3.example/about": 17, "q=@co": 120, "q=Ann+Lee": 1, "q=%25": 0, "tier=none": 0,
	} {
		listed := map[string]bool{}
		for link := []string{"", "/leads?" + query}; link != nil; {
			page := v.get(link[1])
			for _, match := range person.FindAllStringSubmatch(page, -1) {
				listed[match[1]] = true
			}
			link = next.FindStringSubmatch(page)
		}
		var exported []string
		for _, row := range v.rows(v.write("export.csv", v.get("/export/csv?"+query))) {
			exported = append(exported, row["email"])
		}
		slices.Sort(exported)
		equal(t, "leads for "+query, len(listed), want)
		equal(t, "the export of "+query+" is the list", slices.Equal(exported, slices.Sorted(maps.Keys(listed))), true)
	}
}

func TestConsoleRefreshesAndForgetsALead(t *testing.T) {
	v := newSite(t, toHubSpot).visit()
	const email = "a%2f+b@alder.example" // which a path must escape
	page := "/leads/" + url.PathEscape(email)
	v.upload(201, "start", "email,Booth\n"+email+",B7\n", "source", "Expo")
	v.await("/batches/1", "Finished")
	contains(t, v.get("/leads"), `href="`+page+`"`)
	contains(t, v.get(page), "Came in from Expo", "logistics", "apollo, ", "B7", "HubSpot contacts: created")

	v.hubspot.Edit(email, map[string]string{"industry": "Set by Sam"})
	v.apollo.Set("alder.example", fake.Object{"name": "Alder", "primary_domain": "alder.example", "industry": "farming", "estimated_num_employees": 4000})
	v.press(303, page+"/refresh")
	v.await("/batches/2", "Finished")
	contains(t, v.get(page), "4,000", "logistics → farming", "People's edits that were kept", "Set by Sam")

	contains(t, v.get(page+"/forget"), "Forget this person?", email)
	contains(t, v.press(200, page+"/forget"), "forgotten", "HubSpot contacts, record")
	v.wantHTTP(404, "GET", v.base+page, "", "", "Cookie", v.cookie)
}
