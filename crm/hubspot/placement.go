package hubspot

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/fault"
)

// linkStore names links in the journal. An entry says that a contact has had a company, so a link that a person removes stays removed.
const linkStore = "hubspot/links"

// placement is one call of Deliver with companies. As a crm.Store it is the contacts, each created with its link.
type placement struct {
	*objects
	client     *Client
	deliveries []crm.Delivery
	// company holds each address's company id, and linked the addresses that this call has linked.
	company map[string]string
	linked  map[string]bool
	// absent holds the addresses that employers found no contact for.
	absent map[string]bool
}

// deliver writes the companies first. HubSpot can be set to make a company for each
// new contact, which it has no cause to do for a contact that arrives with one.
func (p *placement) deliver(ctx context.Context) []error {
	companySync := *p.client.companySync
	companySync.Store = companies{p.client.companies, p.employers}
	errs := make([]error, len(p.deliveries))
	var ready []crm.Delivery
	var places []int
	for i, result := range companySync.Deliver(ctx, p.deliveries) {
		// A company that is refused for good fails the lead, but does not keep the contact out.
		if errs[i] = result.Err; result.Err == nil || fault.Is(result.Err, fault.KindBadRow) {
			p.company[p.deliveries[i].Record.Lead.Email] = result.ID
			ready, places = append(ready, p.deliveries[i]), append(places, i)
		}
	}
	contactSync := *p.client.contactSync
	contactSync.Store = p
	contacts := contactSync.Deliver(ctx, ready)
	links := make([]*crm.Entry, 0, len(ready))
	for n, contact := range contacts {
		if email := ready[n].Record.Lead.Email; contact.Err == nil && contact.ID != "" && p.company[email] != "" {
			links = append(links, &crm.Entry{Batch: ready[n].Batch, Store: linkStore, Key: email, RemoteID: contact.ID, Confirmed: true, At: time.Now()})
		}
	}
	err := p.link(ctx, links)
	for n, i := range places {
		if errs[i] = cmp.Or(contacts[n].Err, errs[i]); errs[i] == nil && p.company[ready[n].Record.Lead.Email] != "" {
			errs[i] = err
		}
	}
	return errs
}

// Find implements crm.Store. It spares a second read of the absent addresses: HubSpot refuses the create if one has appeared.
func (p *placement) Find(ctx context.Context, emails []string) (map[string]crm.Remote, error) {
	defer clear(p.absent)
	return p.objects.Find(ctx, slices.DeleteFunc(slices.Clone(emails), func(email string) bool { return p.absent[email] }))
}

// Write implements crm.Store.
func (p *placement) Write(ctx context.Context, writes []crm.Write) []crm.Result {
	results := p.writeAll(ctx, writes, p.company)
	for i, w := range writes {
		p.linked[w.Key] = w.ID == "" && results[i].Err == nil
	}
	return results
}

// link gives a company to each contact that has never had one, and records the entries.
func (p *placement) link(ctx context.Context, entries []*crm.Entry) error {
	journal := p.client.contactSync.Journal
	history, err := journal.Entries(ctx, linkStore, slices.AppendSeq([]string{}, maps.Keys(p.company)))
	if err != nil {
		return err
	}
	entries = slices.DeleteFunc(entries, func(e *crm.Entry) bool {
		return slices.ContainsFunc(history[e.Key], func(old crm.Entry) bool { return old.RemoteID == e.RemoteID })
	})
	open := map[string]*crm.Entry{} // by contact, since two addresses can be one
	for _, e := range entries {
		if e.Created = p.linked[e.Key]; !e.Created && open[e.RemoteID] == nil {
			open[e.RemoteID] = e
		}
	}
	existing, err := p.companiesOf(ctx, slices.Sorted(maps.Keys(open)))
	if err != nil {
		return err
	}
	var pairs []pair
	for contact, e := range open {
		if e.Created = len(existing[contact]) == 0; e.Created {
			pairs = append(pairs, pair{ref{contact}, ref{p.company[e.Key]}})
		}
	}
	if err := p.associate(ctx, pairs); err != nil {
		return err
	}
	return journal.Save(context.WithoutCancel(ctx), entries)
}

// employers returns the ids of the companies that this call's contacts at some domains are linked to.
func (p *placement) employers(ctx context.Context, domains []string) ([]string, error) {
	var emails, contacts []string
	for _, d := range p.deliveries {
		if slices.Contains(domains, d.Record.Domain) {
			emails = append(emails, d.Record.Lead.Email)
		}
	}
	found, err := p.FindFields(ctx, emails, nil)
	if err != nil {
		return nil, err
	}
	for _, email := range emails {
		contact, exists := found[email]
		if p.absent[email] = !exists; exists {
			contacts = append(contacts, contact.ID)
		}
	}
	linked, err := p.companiesOf(ctx, slices.Compact(slices.Sorted(slices.Values(contacts))))
	return slices.Concat(slices.Collect(maps.Values(linked))...), err
}
