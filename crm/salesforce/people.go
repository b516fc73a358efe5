package salesforce

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/fault"
)

const (
	// contactPrefix starts the id of every Contact.
	contactPrefix = "003"
	// placeholder stands in a required field that we have no value for, as it does in Web-to-Lead. It reads as blank.
	placeholder = "[not provided]"
	schemaLife  = 10 * time.Minute
)

// people is a crm.Store over Leads and Contacts together.
type people struct {
	api             *api
	leads, contacts *object

	mu          sync.Mutex
	describedAt time.Time
}

func (p *people) objectOf(id string) *object {
	if strings.HasPrefix(id, contactPrefix) {
		return p.contacts
	}
	return p.leads
}

// describe reads the org's fields when what we know of them is old.
func (p *people) describe(ctx context.Context) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.describedAt) < schemaLife {
		return nil
	}
	for _, o := range []*object{p.leads, p.contacts} {
		var s schema
		if err := p.api.get(ctx, p.api.root+"/sobjects/"+o.name+"/describe", &s); err != nil {
			return err
		}
		if len(s.Fields) == 0 {
			return fault.TryAgain("salesforce listed no fields for %s", o.name)
		}
		o.learn(&s)
	}
	p.describedAt = time.Now()
	return nil
}

// doubt has the fields described again if err shows that they have changed.
func (p *people) doubt(err error) error {
	if errors.Is(err, errSchemaChanged) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.describedAt = time.Time{}
	}
	return err
}

// Find implements crm.Store.
func (p *people) Find(ctx context.Context, emails []string) (map[string]crm.Remote, error) {
	return p.FindFields(ctx, emails, slices.Concat(p.leads.mapping.Names(), p.contacts.mapping.Names()))
}

// FindFields implements crm.FieldFinder. An address leads to its newest Contact,
// else to the Contact that its Lead became, else to its newest open Lead.
func (p *people) FindFields(ctx context.Context, emails, fields []string) (map[string]crm.Remote, error) {
	if err := p.describe(ctx); err != nil {
		return nil, err
	}
	leads, err := p.api.query(ctx, p.leads, "Email", emails, append([]string{"IsConverted", "ConvertedContactId"}, fields...))
	if err != nil {
		return nil, p.doubt(err)
	}
	contacts, err := p.api.query(ctx, p.contacts, "Email", emails, fields)
	if err != nil {
		return nil, p.doubt(err)
	}
	found := map[string]crm.Remote{}
	became := map[string]string{} // address to the id of a Contact
	for _, l := range leads {
		if l["IsConverted"] != "true" {
			found[l.email()] = l.remote()
		} else if id := l["ConvertedContactId"]; id != "" {
			became[l.email()] = id
		}
	}
	for _, c := range contacts {
		found[c.email()] = c.remote()
		delete(became, c.email())
	}
	// These Contacts have another address by now.
	moved, err := p.api.query(ctx, p.contacts, "Id", slices.Compact(slices.Sorted(maps.Values(became))), fields)
	for email, id := range became {
		if i := slices.IndexFunc(moved, func(c record) bool { return c["Id"] == id }); i >= 0 {
			found[email] = moved[i].remote()
		}
	}
	return found, p.doubt(err)
}

func (r record) email() string { return strings.ToLower(r["Email"]) }

func (r record) remote() crm.Remote {
	maps.DeleteFunc(r, func(_, value string) bool { return value == placeholder })
	return crm.Remote{ID: r["Id"], Values: r}
}

// Mapping implements crm.Store.
func (p *people) Mapping(r crm.Remote) crm.Mapping { return p.objectOf(r.ID).schema.Load().mapping }

// SameKind implements crm.Converter.
func (p *people) SameKind(a, b string) bool { return p.objectOf(a) == p.objectOf(b) }

// Fit implements crm.Store.
func (p *people) Fit(r crm.Remote, name, value string) (string, error) {
	return p.objectOf(r.ID).schema.Load().fit(name, value, r.ID == "")
}
