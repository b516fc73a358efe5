package salesforce_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/crm/crmtest"
	"github.com/leadline/leadline/crm/salesforce"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/lead"
)

const ana, bo = "ana@alder.example", "bo@birch.example"

type org struct {
	*fake.Salesforce
	t      *testing.T
	client *salesforce.Client
}

func open(t *testing.T, fields map[string]string) org {
	t.Helper()
	o := org{Salesforce: fake.NewSalesforce(), t: t}
	t.Cleanup(o.Close)
	config := salesforce.Config{URL: o.URL + "/", ClientID: fake.Key, ClientSecret: fake.Key, Journal: new(crmtest.Journal)}
	config.Fields = fields
	var err error
	if o.client, err = salesforce.New(config); err != nil {
		t.Fatal(err)
	}
	return o
}

func (o org) deliver(records ...lead.Record) {
	o.t.Helper()
	crmtest.Deliver(o.t, o.client, records...)
}

// holds compares some fields of each record with an address, oldest first. Nil wants a blank.
func (o org) holds(object, email string, want ...fake.Object) {
	o.t.Helper()
	records := o.Records(object, email)
	if len(records) != len(want) {
		o.t.Fatalf("%d of %s for %s, want %d: %v", len(records), object, email, len(want), records)
	}
	for i, fields := range want {
		for name, value := range fields {
			if records[i][name] != value {
				o.t.Errorf("%s %d for %s, %s: got %#v, want %#v", object, i, email, name, records[i][name], value)
			}
		}
	}
}

func mentions(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("no %q in: %v", part, got)
		}
	}
}

func nameless(email string) lead.Record { return lead.Record{Lead: lead.Lead{Email: email}} }

func TestAContactComesBeforeAnOpenLeadAndThatBeforeANewOne(t *testing.T) {
	o := open(t, nil)
	person := func(email string) fake.Object {
		return fake.Object{"Email": email, "LastName": "Theirs", "Company": "Theirs", "OwnerId": "005-kim"}
	}
	converted := func(email, contact string) {
		o.Edit(o.Add("Lead", person(email)), fake.Object{"IsConverted": true, "ConvertedContactId": contact})
	}
	o.Add("Contact", fake.Object{"Email": "Both@Alder.example", "LastName": "Theirs"})
	o.Add("Lead", person("both@alder.example"))
	o.Add("Lead", person("twice@alder.example"))
	o.Add("Lead", person("twice@alder.example"))
	converted("moved@alder.example", o.Add("Contact", fake.Object{"Email": "now@birch.example", "LastName": "Theirs"}))
	converted("gone@alder.example", "003000000000999AAA")
	for _, name := range []string{"both", "twice", "moved", "gone"} {
		o.deliver(crmtest.Record(name + "@alder.example"))
	}
	filled, untouched := fake.Object{"Title": "Buyer", "LastName": "Theirs"}, fake.Object{"Title": nil}
	o.holds("Contact", "both@alder.example", filled)
	o.holds("Lead", "both@alder.example", untouched)
	o.holds("Lead", "twice@alder.example", untouched, fake.Object{"Title": "Buyer", "Company": "Theirs", "OwnerId": "005-kim"})
	o.holds("Contact", "now@birch.example", filled)
	o.holds("Lead", "moved@alder.example", untouched)
	o.holds("Lead", "gone@alder.example", untouched, fake.Object{"Company": "Alder", "NumberOfEmployees": 250.0, "OwnerId": fake.AssignedOwner})
}

func TestAConvertedLeadsBlanksWereNotClearedByAnyone(t *testing.T) {
	o := open(t, nil)
	o.deliver(crmtest.Record(ana))
	contact := o.Add("Contact", fake.Object{"Email": ana, "LastName": "Ruiz"})
	o.Edit(o.Records("Lead", ana)[0]["Id"].(string), fake.Object{"IsConverted": true, "ConvertedContactId": contact})
	o.deliver(crmtest.Record(ana))
	o.holds("Contact", ana, fake.Object{"Title": "Buyer"})
}

func TestPlaceholdersGiveWayToNamesAndReturnOnUndo(t *testing.T) {
	o := open(t, nil)
	o.deliver(nameless(ana))
	placeholders := fake.Object{"LastName": "[not provided]", "Company": "[not provided]", "NumberOfEmployees": nil}
	o.holds("Lead", ana, placeholders)

	second := crmtest.Deliveries(crmtest.Record(ana))
	second[0].Batch = 2
	if err := o.client.Deliver(t.Context(), second)[0]; err != nil {
		t.Fatal(err)
	}
	o.holds("Lead", ana, fake.Object{"LastName": "Ruiz", "Company": "Alder"})

	people := o.client.Syncs()[0]
	reversals, err := people.PlanUndo(t.Context(), 2, []string{ana})
	if err != nil {
		t.Fatal(err)
	}
	if err := people.Undo(t.Context(), reversals); err != nil || reversals[0].Err != nil {
		t.Fatal(err, reversals[0].Err)
	}
	o.holds("Lead", ana, placeholders)
}

func TestADuplicateRuleNeverMergesStrangers(t *testing.T) {
	o := open(t, nil)
	o.deliver(nameless("a@fir.example"))
	o.deliver(nameless("b@gum.example"))
	o.BlockDuplicates()
	third := nameless("c@hazel.example")
	third.Lead.Title = "Chief"
	mentions(t, crmtest.Refused(t, o.client, fault.KindBadRow, third), "duplicate rule", "nothing was merged")
	o.holds("Lead", "", fake.Object{"Email": "a@fir.example", "Title": nil}, fake.Object{"Email": "b@gum.example", "Title": nil})
}

func TestValuesAreFittedAndABadOneCostsOnlyItsField(t *testing.T) {
	o := open(t, map[string]string{"Big__c": "company.employees > 100", "Zip__c": `lead.extra["Zip"]`, "Seats__c": "lead.company_size"})
	o.Define("Lead", "Big__c", fake.SalesforceField{Type: "boolean"})
	o.Define("Lead", "Zip__c", fake.SalesforceField{Type: "string", Length: 10})
	o.Define("Lead", "Seats__c", fake.SalesforceField{Type: "int"})
	o.Define("Lead", "Leadline_Score__c", fake.SalesforceField{Type: "double"})
	o.Define("Lead", "Leadline_Tier__c", fake.SalesforceField{Type: "picklist", Restricted: true, Options: map[string]string{"Hot": "Hot"}})
	o.Define("Lead", "CountryCode", fake.SalesforceField{Type: "picklist", Options: map[string]string{"US": "United States"}})
	a, b := crmtest.Record(ana), crmtest.Record(bo)
	a.Company.Country, a.Company.Industry, a.Lead.Extra, a.Lead.CompanySize = "US", "food and beverage", map[string]string{"Zip": "00123"}, "12"
	a.Lead.FirstName, a.Lead.Title = strings.Repeat("é", 50), "Head of\nbuying"
	b.Lead.Title, b.Lead.Phone, b.Lead.CompanySize, b.Score.Tier = "refused by a rule", strings.Repeat("1", 41), "51-200", lead.Cold
	o.deliver(a, b)
	o.holds("Lead", ana, fake.Object{
		"Country": "United States", "Industry": "Food & Beverage", "FirstName": strings.Repeat("é", 39) + "…", "Title": "Head of buying",
		"Big__c": true, "Zip__c": "00123", "Seats__c": 12.0, "Leadline_Score__c": 82.0, "Leadline_Tier__c": "Hot",
	})
	o.holds("Lead", bo, fake.Object{"Country": nil, "Title": nil, "Phone": nil, "Seats__c": nil, "Leadline_Tier__c": nil, "Industry": "logistics"})
}

func TestAValueThatSinksTheCallFailsOnlyItsLead(t *testing.T) {
	o := open(t, map[string]string{"Seen__c": "lead.message"})
	o.Define("Lead", "Seen__c", fake.SalesforceField{Type: "datetime"})
	bad := crmtest.Record(bo)
	bad.Lead.Message = "last week"
	if errs := o.client.Deliver(t.Context(), crmtest.Deliveries(crmtest.Record(ana), bad)); errs[0] != nil || !fault.Is(errs[1], fault.KindBadRow) {
		t.Errorf("got %v", errs)
	}
	o.holds("Lead", "", fake.Object{"Email": ana})
}

func TestAFieldThatAnAdminRemovesIsLeftOut(t *testing.T) {
	o := open(t, nil)
	o.deliver(crmtest.Record(ana))
	o.Define("Lead", "Title", fake.SalesforceField{})
	_ = crmtest.Refused(t, o.client, fault.KindTryAgain, crmtest.Record(bo))
	o.deliver(crmtest.Record(bo))
	o.holds("Lead", bo, fake.Object{"Title": nil, "LastName": "Ruiz"})
}

func TestAnyAddressesInAnyMixAreFoundAgain(t *testing.T) {
	o := open(t, nil)
	random := rand.New(rand.NewPCG(5, 6))
	marks := []rune(`ab'\%_+&#=?é`)
	var records []lead.Record
	for i := range salesforce.BatchSize {
		name := make([]rune, 1+random.IntN(60))
		for j := range name {
			name[j] = marks[random.IntN(len(marks))]
		}
		email := fmt.Sprintf("%s%d@alder.example", string(name), i)
		records = append(records, crmtest.Record(email))
		// Several records each make the answers longer than a page.
		object := []string{"Lead", "Contact"}[random.IntN(2)]
		for range 6 {
			o.Add(object, fake.Object{"Email": email, "LastName": "Theirs", "Company": "Theirs"})
		}
	}
	o.deliver(records...)
	for _, r := range records {
		all := append(o.Records("Lead", r.Lead.Email), o.Records("Contact", r.Lead.Email)...)
		if len(all) != 6 || all[5]["Title"] != "Buyer" {
			t.Fatalf("%s: the newest of 6 records was not updated: %v", r.Lead.Email, all)
		}
	}
}

func TestAnExpiredSessionIsRenewedOnceForAll(t *testing.T) {
	o := open(t, nil)
	o.deliver(crmtest.Record(ana))
	o.EndSessions()
	var calls sync.WaitGroup
	for i := range 12 {
		calls.Go(func() {
			if err := o.client.Deliver(t.Context(), crmtest.Deliveries(nameless(fmt.Sprintf("p%d@alder.example", i))))[0]; err != nil {
				t.Error(err)
			}
		})
	}
	calls.Wait()
	if o.Logins() != 2 {
		t.Errorf("%d logins, want 2", o.Logins())
	}
	refusal := fake.Reply{Status: http.StatusUnauthorized, Body: `[{"errorCode":"INVALID_SESSION_ID","message":"Not for the REST API"}]`}
	o.Script(refusal, fake.Reply{}, refusal)
	mentions(t, crmtest.Refused(t, o.client, fault.KindNeedsPerson, nameless(bo)), "Not for the REST API")
}

func TestListsLeaveDailyCallsForOthersAndA403IsAWait(t *testing.T) {
	o := open(t, nil)
	o.Usage(12_000, 15_000)
	o.deliver(crmtest.Record(ana))
	mentions(t, crmtest.Refused(t, o.client, fault.KindWait, nameless(bo)), "15000", "api_share")

	live := func() error { return o.client.Deliver(remote.Live(t.Context()), crmtest.Deliveries(nameless(bo)))[0] }
	if err := live(); err != nil {
		t.Errorf("a demo request waited: %v", err)
	}
	o.Usage(15_000, 15_000)
	if err := live(); !fault.Is(err, fault.KindWait) {
		t.Errorf("got %v, want a wait", err)
	}
}

func TestCheckListsWhatAnAdminHasToDo(t *testing.T) {
	o := open(t, map[string]string{"Region": "company.state", "Nope__c": "company.city", "IsConverted": "true"})
	o.Define("Lead", "Region__c", fake.SalesforceField{Type: "string", Length: 80})
	advice, err := o.client.Check(t.Context())
	mentions(t, advice, "adds them to Lead", "adds them to Contact", "Leadline_Score__c (Number)", "Leadline_Summary__c (Text Area (Long))")
	mentions(t, err, "the org spells it Region__c", "Nope__c of Lead: the org has no such field", "IsConverted of Lead: the integration user may not edit")
	o.deliver(crmtest.Record(ana))
}

func TestTheOwnerCannotBeMapped(t *testing.T) {
	_, err := salesforce.New(salesforce.Config{Settings: salesforce.Settings{Settings: crm.Settings{Fields: map[string]string{"OwnerId": `"005"`}}}})
	mentions(t, err, "OwnerId cannot be mapped")
}
