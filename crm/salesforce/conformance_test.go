package salesforce_test

import (
	"testing"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/crm/crmtest"
	"github.com/leadline/leadline/crm/salesforce"
	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/remote"
)

func TestConformance(t *testing.T) {
	crmtest.Run(t, func() crmtest.Subject {
		org := fake.NewSalesforce()
		return crmtest.Subject{
			Vendor: org.Vendor,
			New: func(key string, gate *remote.Gate, journal crm.Journal) (crm.Destination, error) {
				return salesforce.New(salesforce.Config{URL: org.URL, ClientID: fake.Key, ClientSecret: key, Gate: gate, Journal: journal})
			},
			Copies: func(email string) int { return len(org.Records("Lead", email)) },
			Secret: fake.FirstToken,
		}
	})
}
