package hubspot_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/crm/crmtest"
	"github.com/leadline/leadline/crm/hubspot"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/lead"
)

var withCompanies = hubspot.Settings{Companies: true}

func newAccount(t *testing.T) *fake.HubSpot {
	account := fake.NewHubSpot()
	t.Cleanup(account.Close)
	return account
}

func newClient(t *testing.T, account *fake.HubSpot, settings hubspot.Settings, journal crm.Journal) *hubspot.Client {
	client, err := hubspot.New(hubspot.Config{Settings: settings, BaseURL: account.URL, Token: fake.Key, Gate: remote.Gates{}.New("hubspot", 0), Journal: journal})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestConformanceWithCompanies(t *testing.T) {
	crmtest.Run(t, func() crmtest.Subject {
		account := fake.NewHubSpot()
		account.FreezeSearch()
		account.AutoCompanies()
		return crmtest.Subject{
			Vendor: account.Vendor,
			New: func(key string, gate *remote.Gate, journal crm.Journal) (crm.Destination, error) {
				return hubspot.New(hubspot.Config{Settings: withCompanies, BaseURL: account.URL, Token: key, Gate: gate, Journal: journal})
			},
			Copies: func(email string) int {
				if email == "" {
					return account.Count("companies")
				}
				return len(strings.Fields(account.Links(email)))
			},
		}
	})
}

func TestWorkersRacingForADomainMakeOneCompany(t *testing.T) {
	const workers = 12
	account, journal := newAccount(t), new(crmtest.Journal)
	account.FreezeSearch()
	account.AutoCompanies()
	var wg sync.WaitGroup
	for i := range workers {
		client := newClient(t, account, withCompanies, journal)
		wg.Go(func() {
			if err := client.Deliver(t.Context(), crmtest.Deliveries(crmtest.Record(fmt.Sprintf("p%d@birch.example", i))))[0]; err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	for i := range workers {
		if company := account.Links(fmt.Sprintf("p%d@birch.example", i)); account.Company(company) == nil || account.Count("companies") != 1 {
			t.Fatalf("contact %d is linked to %q, and there are %d companies", i, company, account.Count("companies"))
		}
	}
}

func TestManyLongDomainsFitTheSearch(t *testing.T) {
	account := newAccount(t)
	var records []lead.Record
	for i := range hubspot.BatchSize {
		domain := fmt.Sprintf("%s%d.example", strings.Repeat("x", 1+i/60*59), i)
		account.EditCompany("", map[string]string{"domain": domain})
		records = append(records, crmtest.Record("a@"+domain))
	}
	crmtest.Deliver(t, newClient(t, account, withCompanies, new(crmtest.Journal)), records...)
	if n := account.Count("companies"); n != len(records) {
		t.Errorf("%d companies, want %d", n, len(records))
	}
}

func TestCallsForAHundredNewContacts(t *testing.T) {
	account := newAccount(t)
	client := newClient(t, account, withCompanies, new(crmtest.Journal))
	crmtest.Deliver(t, client, crmtest.Record("first@alder.example"))
	for round, want := range []int{6, 3} { // at new companies, then at the same ones
		var records []lead.Record
		for i := range hubspot.BatchSize {
			records = append(records, crmtest.Record(fmt.Sprintf("p%d@co%d.example", round, i)))
		}
		before, _ := account.Calls()
		crmtest.Deliver(t, client, records...)
		if after, _ := account.Calls(); after-before != want {
			t.Errorf("round %d took %d calls, want %d", round, after-before, want)
		}
	}
}

func TestARefreshCreatesNoCompany(t *testing.T) {
	account := newAccount(t)
	account.Edit("a@alder.example", nil)
	errs := newClient(t, account, withCompanies, new(crmtest.Journal)).Deliver(t.Context(), []crm.Delivery{{Cause: crm.Refresh, Record: crmtest.Record("a@alder.example")}})
	if errs[0] != nil || account.Count("companies") != 0 || account.Contact("a@alder.example")["leadline_score"] != "82" {
		t.Errorf("error %v, %d companies, contact %v", errs[0], account.Count("companies"), account.Contact("a@alder.example"))
	}
}

func TestAKeyThatIsNotUniqueStopsDeliveries(t *testing.T) {
	account := newAccount(t)
	account.Dropdown("companies", "leadline_domain")
	err := crmtest.Refused(t, newClient(t, account, withCompanies, new(crmtest.Journal)), fault.KindNeedsPerson, crmtest.Record("a@alder.example"))
	if !strings.Contains(err.Error(), "leadline_domain") {
		t.Errorf("the error does not name the property: %v", err)
	}
}

func TestLinksComeFromRepliesOrTheSetting(t *testing.T) {
	for portal, want := range map[uint64]string{
		0:  "https://app.hubspot.example/contacts/77/record/0-1/9",
		42: "https://app.hubspot.com/contacts/42/record/0-1/9",
	} {
		client := newClient(t, newAccount(t), hubspot.Settings{PortalID: portal}, new(crmtest.Journal))
		if known := client.Link("9").URL != ""; known != (portal != 0) {
			t.Errorf("with portal %d and no reply yet, the link is %q", portal, client.Link("9").URL)
		}
		crmtest.Deliver(t, client, crmtest.Record("a@alder.example"))
		if got := client.Link("9").URL; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestContactsWalksEveryPageThroughFailures(t *testing.T) {
	account := newAccount(t)
	account.Edit("", map[string]string{"firstname": "No address"})
	for i := range 250 {
		account.Edit(fmt.Sprintf("p%d@alder.example", i), map[string]string{"jobtitle": "Buyer"})
	}
	account.Script(fake.Reply{}, fake.Reply{Status: http.StatusBadGateway, Body: "down"}, fake.Reply{Lost: true})
	n := 0
	for l, err := range newClient(t, account, hubspot.Settings{}, nil).Contacts(t.Context()) {
		if want := fmt.Sprintf("p%d@alder.example", n); err != nil || l.Email != want || l.Title != "Buyer" {
			t.Fatalf("got %+v and %v, want %s", l, err, want)
		}
		n++
	}
	if n != 250 {
		t.Errorf("%d contacts, want 250", n)
	}
}
