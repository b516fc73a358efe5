package sheets_test

import (
	"strings"
	"testing"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/crm/crmtest"
	"github.com/leadline/leadline/crm/sheets"
	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/remote"
)

func TestConformance(t *testing.T) {
	crmtest.Run(t, func() crmtest.Subject {
		google := fake.NewSheets()
		return crmtest.Subject{
			Vendor: google.Vendor,
			New: func(key string, gate *remote.Gate, journal crm.Journal) (crm.Destination, error) {
				file := google.KeyFile()
				if key != fake.Key {
					file = strings.Replace(file, "leadline@", "stranger@", 1)
				}
				account, err := sheets.ParseAccount([]byte(file))
				if err != nil {
					return nil, err
				}
				return sheets.New(sheets.Config{Settings: sheets.Settings{Spreadsheet: fake.Spreadsheet}, BaseURL: google.URL, Account: account, Gate: gate, Journal: journal})
			},
			Copies: func(email string) (n int) {
				for _, row := range google.Rows("Leads") {
					if email == "" || row["email"] == email {
						n++
					}
				}
				return n
			},
			Secret:      fake.FirstToken,
			TakesAnyRow: true,
		}
	})
}
