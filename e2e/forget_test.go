package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leadline/leadline/internal/fake"
)

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if i := strings.Index(text, part); i >= 0 {
			t.Errorf("found %q in %q", part, text[max(i-80, 0):min(i+160, len(text))])
		}
	}
}

// dataBytes returns all that is in the data folder, in lower case.
func (s *site) dataBytes() string {
	s.t.Helper()
	files, err := os.ReadDir(filepath.Join(s.dir, "data"))
	if err != nil {
		s.t.Fatal(err)
	}
	var all strings.Builder
	for _, f := range files {
		all.WriteString(strings.ToLower(s.read(filepath.Join("data", f.Name()))))
	}
	return all.String()
}

const aboutZora = `email,last name,message,Invited by
zora@alder.example,Quillfeather,We need xylophones,
b@birch.example,Birch,"Ask
Zora@Alder.example.",<ZORA@alder.example>
zora@alder.example or none,Quillfeather,,
`

func TestForgetLeavesNoTraceAndLaterListsSkipThePerson(t *testing.T) {
	s := newSite(t, toHubSpot)
	file := s.write("leads.csv", aboutZora)
	s.enrich(0, file)
	stdout, _ := s.run(0, "forget", " Zora@Alder.example")
	contains(t, stdout, "1 submission", "hubspot/contacts")
	lacks(t, s.dataBytes(), "zora@", "quillfeather", "xylophones")
	s.run(1, "show", "zora@alder.example")
	shown, _ := s.run(0, "show", "b@birch.example")
	contains(t, shown, "Ask [erased].", "<[erased]>")

	equal(t, "forgotten in a preview", s.preview(file).Forgotten, 1)
	s.hubspot.Delete("zora@alder.example")
	r := s.enrich(0, file, "--rejects", "rejects.csv")
	equal(t, "enriched and rejected", [2]int{r.Enriched, r.Rejected}, [2]int{1, 2})
	equal(t, "reason", s.rows("rejects.csv")[0]["reason"], "this person asked to be forgotten")
	equal(t, "contacts", s.hubspot.Count("contacts"), 1)
	lacks(t, s.dataBytes()+strings.ToLower(s.read("rejects.csv")+s.read("leads.enriched.csv")), "zora@", "quillfeather")
	s.run(2, "forget", "zora")
}

func TestForgetSparesSimilarAddresses(t *testing.T) {
	s := newSite(t, "")
	s.enrich(0, s.write("leads.csv", "email\nann@alder.example\njo.ann@alder.example\nann@alder.example.example\n"))
	s.run(0, "forget", "ann@alder.example")
	exported, _ := s.run(0, "export")
	contains(t, exported, "\njo.ann@alder.example,", "\nann@alder.example.example,")
	lacks(t, exported, "\nann@alder.example,")
}

func TestForgetDropsWaitingAndFailedWork(t *testing.T) {
	s := newSite(t, toHubSpot)
	s.apollo.Limit(0)
	file := s.write("leads.csv", "email\nzora@alder.example\nrefused@birch.example\nc@cedar.example\n")
	s.enrich(3, file)
	s.run(0, "forget", "zora@alder.example")
	s.apollo.Limit(-1)
	r := s.enrich(3, file)
	equal(t, "batch, enriched, rejected, failed", [4]int{int(r.Batch), r.Enriched, r.Rejected, r.Failed}, [4]int{1, 1, 1, 1})
	s.run(0, "forget", "refused@birch.example")
	s.run(0, "retry")
	equal(t, "credits", s.apollo.Credits(), 2)
	lacks(t, s.dataBytes(), "zora@", "refused@")
}

func TestForgetOutwaitsADeliveryInFlight(t *testing.T) {
	s := newSite(t, toHubSpot)
	hold := make(chan struct{})
	s.hubspot.Misbehave(fake.Faults{Hold: hold})
	run := s.start("enrich", s.write("leads.csv", aboutZora))
	eventually(t, "a call", func() bool { calls, _ := s.hubspot.Calls(); return calls > 0 })
	forget := s.start("forget", "zora@alder.example")
	eventually(t, "the forget to begin", func() bool { return strings.Contains(s.dataBytes(), "forget_key") })
	close(hold)
	if errRun, errForget := run.Wait(), forget.Wait(); errRun != nil || errForget != nil {
		t.Fatal(errRun, errForget, run.stderr.String(), forget.stderr.String())
	}
	lacks(t, s.dataBytes(), "zora@", "quillfeather")
}

func TestExcludedLeadsCostNothing(t *testing.T) {
	s := newSite(t, toHubSpot+`exclude: company.domain in ["rival.example"] or lead.title == "Student"`)
	file := s.write("leads.csv", "email,title\na@mail.rival.example,\nb@birch.example,Student\nc@cedar.example,\n")
	p := s.preview(file)
	equal(t, "excluded and credits", [2]int{p.Excluded, int(p.Credits)}, [2]int{2, 1})
	r := s.enrich(0, file, "--rejects", "rejects.csv")
	equal(t, "rejected, credits, contacts", [3]int{r.Rejected, s.apollo.Credits(), s.hubspot.Count("contacts")}, [3]int{2, 1, 1})
	contains(t, s.read("rejects.csv"), `3,stopped by the exclude rule,"b@birch.example, Student"`)

	s.configure("exclude: company.employees < 5")
	_, stderr := s.run(1, "enrich", file)
	contains(t, stderr, "company.employees is not known before a look-up")
}

func TestOnlyTheirOwnNewRequestLiftsAForget(t *testing.T) {
	s := newSite(t, toHubSpot+demoForm+`exclude: company.domain == "rival.example"`)
	_, url := s.serve()
	request := func(email, id string) string {
		return s.wantHTTP(http.StatusOK, "POST", url+"/hooks/demo", formSecret, `{"email":"`+email+`"}`, "Idempotency-Key", id)
	}
	file := s.write("leads.csv", "email\nzora@alder.example\n")
	request("zora@alder.example", "first")
	eventually(t, "the contact", func() bool { return s.hubspot.Count("contacts") == 1 })
	s.run(0, "forget", "zora@alder.example")
	lacks(t, s.dataBytes(), "zora@")

	request("zora@alder.example", "first")
	s.wantHTTP(http.StatusUnprocessableEntity, "POST", url+"/api/v1/enrich", apiToken, `{"email":"zora@alder.example"}`)
	equal(t, "forgotten after a redelivery and a look-up", s.preview(file).Forgotten, 1)
	lacks(t, s.dataBytes(), "zora@")
	request("zora@alder.example", "second")
	equal(t, "known after a new request", s.preview(file).Known, 1)
	contains(t, request("spy@rival.example", "third"), "rejected")
}

func TestRetentionErasesByAgeAndLeavesNoHash(t *testing.T) {
	s := newSite(t, "")
	file := s.write("zora.csv", aboutZora)
	s.enrich(0, file)
	s.configure("retention: 1ms")
	s.enrich(0, s.list(1, 1))
	lacks(t, s.dataBytes(), "zora@", "quillfeather")
	equal(t, "new again", s.preview(file).New, 2)
}
