package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/service"
)

const toEveryDestination = "destinations: {hubspot: {}, salesforce: {}, sheets: {spreadsheet: example-id}, slack: {}, webhook: {}}\n"

// outlets is a site with a fake of every destination.
type outlets struct {
	*site
	salesforce *fake.Salesforce
	sheets     *fake.Sheets
	slack      *fake.Slack
	webhook    *fake.Webhook
}

func newOutlets(t *testing.T, pipeline string) outlets {
	t.Helper()
	o := outlets{newSite(t, pipeline), fake.NewSalesforce(), fake.NewSheets(), fake.NewSlack(), fake.NewWebhook()}
	for _, v := range []*fake.Vendor{o.salesforce.Vendor, o.sheets.Vendor, o.slack.Vendor, o.webhook.Vendor} {
		t.Cleanup(v.Close)
	}
	o.env["SALESFORCE_URL"], o.env["SALESFORCE_CLIENT_ID"], o.env["SALESFORCE_CLIENT_SECRET"] = o.salesforce.URL, fake.Key, fake.Key
	o.env["SHEETS_BASE_URL"], o.env["GOOGLE_APPLICATION_CREDENTIALS"] = o.sheets.URL, o.write("google.json", o.sheets.KeyFile())
	o.env["SLACK_WEBHOOK_URL"] = o.slack.Webhook
	o.env["WEBHOOK_URL"], o.env["WEBHOOK_SECRET"] = o.webhook.Address, o.webhook.Secret
	return o
}

// held counts what HubSpot, Salesforce, the sheet and the webhook have, the last by distinct id.
func (o outlets) held() [4]int {
	ids := map[string]bool{}
	for _, e := range o.webhook.Events() {
		ids[e.ID] = true
	}
	return [4]int{o.hubspot.Count("contacts"), len(o.salesforce.Records("Lead", "")), len(o.sheets.Rows("Leads")), len(ids)}
}

// loseFirstCreate lets five calls pass, which is what Salesforce and Sheets each take to sign in, prepare and look.
func loseFirstCreate() []fake.Reply { return append(make([]fake.Reply, 5), fake.Reply{Lost: true}) }

func TestFailuresAndLostRepliesLeaveOneRecordEverywhere(t *testing.T) {
	o := newOutlets(t, toEveryDestination)
	for _, v := range []*fake.Vendor{o.salesforce.Vendor, o.sheets.Vendor, o.webhook.Vendor} {
		v.Misbehave(fake.Faults{Fail: 0.05, Lose: 0.05})
	}
	o.salesforce.Script(loseFirstCreate()...)
	o.sheets.Script(loseFirstCreate()...)
	equal(t, "enriched", o.enrich(0, o.list(150, 10)).Enriched, 150)
	equal(t, "records", o.held(), [4]int{150, 150, 150, 150})
	equal(t, "credits", o.apollo.Credits(), 10)
	calls, _ := o.apollo.Calls()
	equal(t, "bulk calls, which no default field rules out", calls, 1)
	equal(t, "Slack messages", len(o.slack.Messages()), 1)
	contains(t, o.slack.Messages()[0].String(), "150 rows", "Best leads")
	lacks(t, o.dataBytes(), fake.Key, o.webhook.Secret)
}

func TestADestinationThatIsDownHoldsUpNoOther(t *testing.T) {
	o := newOutlets(t, toEveryDestination)
	o.hubspot.Misbehave(fake.Faults{Fail: 1})
	p := o.start("enrich", o.list(30, 5))
	eventually(t, "the others", func() bool { return o.held() == [4]int{0, 30, 30, 30} && len(o.slack.Messages()) > 0 })
	o.hubspot.Misbehave(fake.Faults{})
	if err := p.Wait(); err != nil {
		t.Fatalf("%v\n%s", err, &p.stderr)
	}
	equal(t, "records", o.held(), [4]int{30, 30, 30, 30})
	equal(t, "webhook posts", len(o.webhook.Events()), 30)
	equal(t, "credits", o.apollo.Credits(), 5)
}

func TestOneSubmissionSentThriceIsOneLeadAndOneMessage(t *testing.T) {
	o := newOutlets(t, toEveryDestination+demoForm)
	o.salesforce.Script(loseFirstCreate()...)
	_, base := o.serve()
	submit := func(body string) { o.wantHTTP(http.StatusOK, "POST", base+"/hooks/demo", formSecret, body) }
	for range 3 {
		submit(`{"submission_id":"s-1","email":"ann@alder.example","message":"<!channel> Call me"}`)
		eventually(t, "the lead", func() bool { return o.held() == [4]int{1, 1, 1, 1} && len(o.slack.Messages()) > 0 })
	}
	submit(`{"submission_id":"s-2","email":"ann@alder.example","title":"Buyer"}`)
	eventually(t, "the second submission", func() bool {
		return o.salesforce.Records("Lead", "")[0]["Title"] == "Buyer" && o.sheets.Rows("Leads")[0]["title"] == "Buyer" &&
			len(o.webhook.Events()) > 1 && len(o.slack.Messages()) > 1
	})
	equal(t, "records", o.held(), [4]int{1, 1, 1, 2})
	equal(t, "Slack messages", len(o.slack.Messages()), 2)
}

func TestLeadsThatArriveTogetherEachGetARow(t *testing.T) {
	o := newOutlets(t, "destinations: {sheets: {spreadsheet: example-id}}\n"+demoForm)
	o.sheets.Script(loseFirstCreate()...)
	_, base := o.serve()
	for _, name := range strings.Split("abcdefghijklmnopqrstuvwxy", "") {
		o.wantHTTP(http.StatusOK, "POST", base+"/hooks/demo", formSecret, `{"email":"`+name+`@alder.example"}`)
	}
	eventually(t, "every delivery", func() bool {
		stdout, _ := o.run(0, "status", "--json")
		done := 0
		for _, batch := range decode[service.Status](t, stdout).Batches {
			for _, stage := range batch.Stages {
				done += stage.Done
			}
		}
		return done == 2*25 // enriched and delivered
	})
	emails := map[any]bool{}
	for _, row := range o.sheets.Rows("Leads") {
		emails[row["email"]] = true
	}
	equal(t, "rows and people", [2]int{len(o.sheets.Rows("Leads")), len(emails)}, [2]int{25, 25})
}

func TestTextFromAFileStaysTextInTheSheet(t *testing.T) {
	o := newOutlets(t, `destinations: {sheets: {spreadsheet: example-id, fields: {phone: lead.phone, postcode: 'lead.extra["postcode"]'}}}`)
	o.enrich(0, o.write("leads.csv", "email,phone,postcode,company\na@alder.example,+1 202 555 0100,00123,=2+2\n"))
	row := o.sheets.Rows("Leads")[0]
	equal(t, "cells", [3]any{row["phone"], row["postcode"], row["company"]}, [3]any{"+1 202 555 0100", "00123", "=2+2"})
}

func TestADryRunWritesNowhereAndUndoPutsValuesBack(t *testing.T) {
	o := newOutlets(t, toEveryDestination)
	o.salesforce.Add("Contact", fake.Object{"Email": "p0@co0.example", "LastName": "Theirs"})
	o.sheets.Edit("Leads", func(tab *fake.Tab) { tab.Cells = [][]any{{"Email", "Last name"}, {"p0@co0.example", "Theirs"}} })
	titles := func() [2]any {
		return [2]any{o.salesforce.Records("Contact", "")[0]["Title"], o.sheets.Rows("Leads")[0]["title"]}
	}
	file := o.list(2, 1)
	o.run(0, "enrich", file, "--dry-run")
	equal(t, "records after a dry run", o.held(), [4]int{0, 0, 1, 0})
	equal(t, "titles after a dry run", titles(), [2]any{})
	equal(t, "messages after a dry run", len(o.slack.Messages()), 0)

	batch := o.enrich(0, file).Batch
	equal(t, "titles", titles(), [2]any{"VP Sales", "VP Sales"})
	o.undo(0, batch, "--yes")
	equal(t, "titles after undo", titles(), [2]any{})
	equal(t, "their own cell", o.sheets.Rows("Leads")[0]["Last name"], "Theirs")
}

func TestCheckReportsEveryDestinationAtOnce(t *testing.T) {
	o := newOutlets(t, toEveryDestination)
	stdout, _ := o.run(0, "check")
	contains(t, stdout, "Leadline_Score__c (Number)", "adds these columns: email, first_name")
	equal(t, "records", o.held(), [4]int{})
	equal(t, "messages", len(o.slack.Messages()), 0)

	o.sheets.ShareAsViewer()
	o.env["SALESFORCE_CLIENT_SECRET"] += "-old"
	o.env["SLACK_WEBHOOK_URL"] += "-old"
	o.env["WEBHOOK_URL"] = strings.TrimPrefix(o.webhook.Address, "http://")
	stdout, stderr := o.run(1, "check")
	contains(t, stdout, "as an editor", "check SALESFORCE_CLIENT_ID", "set SLACK_WEBHOOK_URL", "WEBHOOK_URL must be a whole address")
	contains(t, stderr, "4 problems")
}

func TestTheWebhooksAddressAndConditionCanBeInTheFile(t *testing.T) {
	o := newOutlets(t, "")
	delete(o.env, "WEBHOOK_URL")
	o.configure(`destinations: {webhook: {url: "` + o.webhook.Address + `", when: 'company.domain == "co1.example"'}}`)
	o.enrich(0, o.list(3, 3))
	events := o.webhook.Events()
	equal(t, "events", len(events), 1)
	equal(t, "address", events[0].Data["email"], "p1@co1.example")
}
