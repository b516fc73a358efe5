package hubspot_test

import (
	"testing"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/crm/crmtest"
	"github.com/leadline/leadline/crm/hubspot"
	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/remote"
)

func TestConformance(t *testing.T) {
	crmtest.Run(t, func() crmtest.Subject {
		account := fake.NewHubSpot()
		return crmtest.Subject{
			Vendor: account.Vendor,
			New: func(key string, gate *remote.Gate, journal crm.Journal) (crm.Destination, error) {
				return hubspot.New(hubspot.Config{BaseURL: account.URL, Token: key, Gate: gate, Journal: journal})
			},
			Copies: func(email string) int {
				// HubSpot itself keeps addresses unique.
				switch {
				case email == "":
					return account.Count("contacts")
				case account.Contact(email) == nil:
					return 0
				}
				return 1
			},
		}
	})
}
