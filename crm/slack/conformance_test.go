package slack_test

import (
	"strings"
	"testing"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/crm/crmtest"
	"github.com/leadline/leadline/crm/slack"
	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/remote"
)

func TestConformance(t *testing.T) {
	crmtest.Run(t, func() crmtest.Subject {
		channel := fake.NewSlack()
		return crmtest.Subject{
			Vendor: channel.Vendor,
			New: func(key string, gate *remote.Gate, _ crm.Journal) (crm.Destination, error) {
				return slack.New(slack.Config{WebhookURL: strings.Replace(channel.Webhook, fake.Key, key, 1), Gate: gate})
			},
			Copies: func(email string) (n int) {
				for _, m := range channel.Messages() {
					if strings.Contains(m.Text, email) {
						n++
					}
				}
				return n
			},
		}
	})
}
