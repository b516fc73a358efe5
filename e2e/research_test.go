package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leadline/leadline/enrich/lookup"
	"github.com/leadline/leadline/enrich/model"
	"github.com/leadline/leadline/internal/fake"
)

const (
	withLookups = `
limits: {apollo: 0, model: 0, slack: 0, linkup: 0, airtable: 0}
lookups:
  web: {kind: linkup}
  playbook: {kind: airtable, base: appExample, table: Play book}
  docs: {kind: supabase}
`
	// withBrief makes a VP hot and anyone else cold.
	withBrief = withLookups + `
score: {criteria: [{name: senior, points: 10, when: lead.seniority == "vp"}]}
brief:
  lookups:
    web:
      - What is new at ${company.name}?
    docs:
      - ${lead.message}
`
)

// research starts the sources of withLookups, and returns Linkup.
func (s *site) research() *fake.Vendor {
	web := fake.NewLinkup()
	for variable, v := range map[string]*fake.Vendor{"LINKUP_BASE_URL": web, "AIRTABLE_BASE_URL": fake.NewAirtable(), "SUPABASE_URL": fake.NewSupabase()} {
		s.t.Cleanup(v.Close)
		s.env[variable] = v.URL
	}
	s.env["LINKUP_API_KEY"], s.env["AIRTABLE_TOKEN"], s.env["SUPABASE_KEY"] = fake.Key, fake.Key, fake.Key
	return web
}

func searches(web *fake.Vendor) int {
	calls, _ := web.Calls()
	return calls
}

func TestLookupPrintsOnlyWhatMatters(t *testing.T) {
	s := newSite(t, withLookups)
	s.research()
	s.run(0, "check")
	stdout, _ := s.run(0, "lookup", "playbook", "pricing")
	content := strings.TrimSpace(fake.Chapter(1)["Content"].(string))
	equal(t, "catalogue", stdout, `{"lookup":"playbook","answers":[{"question":"pricing","status":"found","results":[{"title":"Chapter 1","content":"`+content+"\"}]}]}\n")

	stdout, _ = s.run(0, "lookup", "docs", "billing", "ghost")
	equal(t, "knowledge base", stdout, `{"lookup":"docs","answers":[{"question":"billing","status":"found","results":[{"content":"Annual billing is available."}]},`+
		`{"question":"ghost","status":"nothing","message":"Nothing was found for this question."}]}`+"\n")

	stdout, _ = s.run(3, "lookup", "web", "xylophones", "invalid")
	contains(t, stdout, `{"content":"Answer to: xylophones"}`, `"status":"failed"`)
	lacks(t, s.dataBytes(), "xylophones")
	s.run(1, "lookup", "web", "invalid")
	s.run(2, "lookup", "web", " ")
	_, stderr := s.run(2, "lookup", "news", "a")
	contains(t, stderr, "there are docs, playbook, web")
}

func TestWebSearchNeedsNoModelAndKeepsToTheBudget(t *testing.T) {
	s := newSite(t, "lookups: {web: {kind: linkup}}\nbudget: {daily_model_usd: 0.013}")
	web := s.research()
	delete(s.env, "OPENAI_API_KEY")
	delete(s.env, "OPENAI_BASE_URL")
	stdout, _ := s.run(3, "lookup", "web", "a", "b", "c")
	contains(t, stdout, "daily_model_usd")
	equal(t, "searches", searches(web), 2)
	_, stderr := s.run(1, "ask", "a")
	contains(t, stderr, "OPENAI_API_KEY")
}

func TestAskAnswersFromAFolderInTwoLargeCalls(t *testing.T) {
	s := newSite(t, "lookups: {playbook: {kind: folder, path: book}}")
	if err := os.Mkdir(filepath.Join(s.dir, "book"), 0o700); err != nil {
		t.Fatal(err)
	}
	s.write("book/a.md", "# Pilots\n\nHow pilots run.\n\nA pilot lasts a month.")
	s.write("book/b.md", "# Refunds\n\nHow refunds work.\n\nA refund takes a week.")
	stdout, stderr := s.run(0, "ask", "How long is a pilot?")
	equal(t, "answer", stdout, "A scripted sentence.\n")
	contains(t, stderr, "Tokens in", "ask", "pick", "answer", "total", "$0.000")
	large := s.model.PromptsTo(model.DefaultWriter)
	equal(t, "large calls", len(large), 2)
	contains(t, large[1], "A pilot lasts a month.")
	lacks(t, strings.ToLower(fmt.Sprint(large)), "refund")
	lacks(t, fmt.Sprint(s.model.PromptsTo(model.DefaultName)), "a month", "a week")

	stdout, _ = s.run(0, "ask", "--json", "How long is a pilot?")
	equal(t, "steps", len(decode[lookup.Reply](t, stdout).Steps), 3)
}

func TestAHotDemoRequestReachesSlackWithItsBriefAndAColdOneCostsNoResearch(t *testing.T) {
	s := newSite(t, withBrief+demoForm+"destinations: {slack: {}}")
	web, slack := s.research(), fake.NewSlack()
	t.Cleanup(slack.Close)
	s.env["SLACK_WEBHOOK_URL"] = slack.Webhook
	_, base := s.serve()

	s.wantHTTP(200, "POST", base+"/hooks/demo", formSecret, `{"email":"cy@cedar.example","title":"Intern","message":"Hello"}`)
	eventually(t, "the cold lead's record", func() bool {
		return strings.Contains(s.request("GET", base+"/api/v1/leads/cy@cedar.example", apiToken, "").body, `"cold"`)
	})
	equal(t, "research for the cold lead", searches(web)+len(s.model.PromptsTo(model.DefaultEmbedder))+len(s.model.PromptsTo(model.DefaultWriter)), 0)

	s.model.Script(fake.Reply{}, fake.Reply{}, fake.Completion("- They ask about billing.", "stop")) // after the summary and the embedding
	s.wantHTTP(200, "POST", base+"/hooks/demo", formSecret, `{"email":"ann@alder.example","title":"VP Sales","message":"Do you bill annually?"}`)
	eventually(t, "the brief in Slack", func() bool { return strings.Contains(fmt.Sprint(slack.Messages()), "They ask about billing.") })
}

const hotLeads = `email,title,message
ann@alder.example,VP Sales,Do you bill xylophones annually?
bo@alder.example,VP Sales,
a@juniper.example,VP Sales,
`

func TestBriefsAreBoughtOnceKeepNamesakesOutAndAreForgotten(t *testing.T) {
	s := newSite(t, withBrief)
	web, file := s.research(), s.write("leads.csv", hotLeads)
	for range 2 {
		s.enrich(0, file)
		rows := s.rows("leads.enriched.csv")
		equal(t, "briefs", rows[0]["brief"]+rows[1]["brief"], "A scripted sentence.A scripted sentence.")
		equal(t, "the lead with a namesake", rows[2]["brief"]+rows[2]["notes"], "no brief: the research found nothing")
	}
	equal(t, "searches", searches(web), 2)
	equal(t, "briefs bought", len(s.model.PromptsTo(model.DefaultWriter)), 2)
	lacks(t, fmt.Sprint(s.model.Prompts())+s.dataBytes(), "hotels")

	contains(t, s.dataBytes(), "ann@alder.example/research/", "ann@alder.example/brief/")
	s.run(0, "forget", "ann@alder.example")
	lacks(t, s.dataBytes(), "ann@alder", "xylophones", "annual billing")
}

func TestABriefsFailureHoldsBackNoLead(t *testing.T) {
	s := newSite(t, withBrief+"models: {brief: {name: ghost}}")
	s.research()
	equal(t, "enriched", s.enrich(0, s.list(300, 300)).Enriched, 300)
	contains(t, s.rows("leads.enriched.csv")[299]["notes"], "no brief: model answered 404")
}

func TestMistakesInResearchSettingsAreAllNamed(t *testing.T) {
	s := newSite(t, `
lookups:
  a: {kind: notion}
  b: {kind: linkup, table: Chapters}
  c: {kind: supabase, min_similarity: 40}
  d: {kind: folder, path: missing}
  e f: {kind: linkup}
brief:
  lookups: {news: ["About {company.name}"]}
`)
	stdout, _ := s.run(1, "check")
	contains(t, stdout, "lookup a: its kind must be", "lookup b: it has a key that only the kind airtable takes", "set SUPABASE_URL", "min_similarity runs from",
		"lookup d: read missing", "lookup e f: a name is", "write a fact as ${company.name}", "lookups.news: there is no such lookup")
}
