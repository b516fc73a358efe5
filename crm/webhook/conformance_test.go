package webhook_test

import (
	"encoding/base64"
	"testing"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/crm/crmtest"
	"github.com/leadline/leadline/crm/webhook"
	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/remote"
)

func TestConformance(t *testing.T) {
	crmtest.Run(t, func() crmtest.Subject {
		receiver := fake.NewWebhook()
		return crmtest.Subject{
			Vendor: receiver.Vendor,
			New: func(key string, gate *remote.Gate, _ crm.Journal) (crm.Destination, error) {
				return webhook.New(webhook.Config{Settings: webhook.Settings{URL: receiver.Address}, Secret: base64.StdEncoding.EncodeToString([]byte(key)), Gate: gate})
			},
			Copies: func(email string) (n int) {
				for _, e := range receiver.Events() {
					if email == "" || e.Data["email"] == email {
						n++
					}
				}
				return n
			},
			CheckSendsNoKey: true,
		}
	})
}
