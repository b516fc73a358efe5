package webhook_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/crm/crmtest"
	"github.com/leadline/leadline/crm/webhook"
	"github.com/leadline/leadline/internal/fake"
)

func TestARepeatIsTheSameSignedEvent(t *testing.T) {
	receiver := fake.NewWebhook()
	defer receiver.Close()
	settings := webhook.Settings{URL: receiver.Address}
	settings.Fields = map[string]string{"big": "company.employees > 100", "city": "company.city", "summary": ""}
	client, err := webhook.New(webhook.Config{Settings: settings, Secret: receiver.Secret})
	if err != nil {
		t.Fatal(err)
	}
	r := crmtest.Record("ana@alder.example")
	r.Lead.Message, r.Lead.Phone = "<b>\"R&D\"</b>\u2028é", "00123"
	receiver.Script(fake.Reply{Lost: true})
	if errs := client.Deliver(t.Context(), crmtest.Deliveries(r)); errs[0] == nil {
		t.Fatal("a lost reply counted as delivered")
	}
	crmtest.Deliver(t, client, r)

	want := fake.WebhookEvent{Type: "lead.enriched", ID: "id-ana@alder.example", Cause: string(crm.Request), Batch: 1, Data: fake.Object{
		"email": "ana@alder.example", "first_name": "Ana", "last_name": "Ruiz", "title": "Buyer", "phone": "00123", "message": r.Lead.Message,
		"status": "enriched", "domain": "alder.example", "company_name": "Alder", "industry": "logistics", "employees": 250.0, "country": "Spain",
		"score": 82.0, "tier": "hot", "big": true,
	}}
	if got := receiver.Events(); !reflect.DeepEqual(got, []fake.WebhookEvent{want, want}) {
		t.Errorf("got %+v\nwant twice %+v", got, want)
	}
}

func TestASecretThatReceiversCannotDecodeIsRefused(t *testing.T) {
	for _, secret := range []string{"my pass phrase", "whsec_"} {
		_, err := webhook.New(webhook.Config{Secret: secret})
		if err == nil || !strings.Contains(err.Error(), "openssl rand") || strings.Contains(err.Error(), "pass phrase") {
			t.Errorf("%q: got %v, want the way to make a secret", secret, err)
		}
	}
}
