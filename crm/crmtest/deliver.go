package crmtest

import (
	"testing"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/lead"
)

// Record returns an enriched lead.
func Record(email string) lead.Record {
	return lead.Record{
		Lead:    lead.Lead{Email: email, FirstName: "Ana", LastName: "Ruiz", Title: "Buyer"},
		Status:  lead.Enriched,
		Domain:  lead.Domain(email),
		Company: lead.Company{Name: "Alder", Industry: "logistics", Employees: 250, Country: "Spain"},
		Summary: "Moves frozen fish.",
		Score:   lead.Score{Value: new(82), Tier: lead.Hot},
	}
}

// Deliveries hands in records as demo requests, which every destination takes one by one.
func Deliveries(records ...lead.Record) []crm.Delivery {
	deliveries := make([]crm.Delivery, len(records))
	for i, r := range records {
		deliveries[i] = crm.Delivery{ID: "id-" + r.Lead.Email, Batch: 1, Cause: crm.Request, Record: r}
	}
	return deliveries
}

// Deliver ends the test unless every record is delivered.
func Deliver(t testing.TB, d crm.Destination, records ...lead.Record) {
	t.Helper()
	for i, err := range d.Deliver(t.Context(), Deliveries(records...)) {
		if err != nil {
			t.Fatalf("deliver %s: %v", records[i].Lead.Email, err)
		}
	}
}

// Refused returns the error of a delivery, and ends the test unless it is of a kind.
func Refused(t testing.TB, d crm.Destination, kind fault.Kind, record lead.Record) error {
	t.Helper()
	err := d.Deliver(t.Context(), Deliveries(record))[0]
	if !fault.Is(err, kind) {
		t.Fatalf("deliver %s: got %v, want a fault of kind %s", record.Lead.Email, err, kind)
	}
	return err
}
