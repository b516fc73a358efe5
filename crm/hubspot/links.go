package hubspot

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/fault"
)

// linkStore names links in the journal. An entry says that a contact has had a company, so a link that a person removes stays removed.
const linkStore = "hubspot/links"

type ref struct {
	ID string `json:"id"`
}

// association links a new contact in the call that creates it.
type association struct {
	To    ref               `json:"to"`
	Types []associationType `json:"types"`
}

type associationType struct {
	Category string `json:"associationCategory"`
	ID       int    `json:"associationTypeId"`
}

func worksAt(company string) []association {
	const plain, primary = 279, 1
	if company == "" {
		return nil
	}
	return []association{{ref{company}, []associationType{{"HUBSPOT_DEFINED", plain}, {"HUBSPOT_DEFINED", primary}}}}
}

// placement is one call of Deliver with companies. As a crm.Store it is the contacts, each created with its link.
type placement struct {
	*objects
	client     *Client
	deliveries []crm.Delivery
	// company holds each address's company id, and linked the addresses that this call has linked.
	company map[string]string
	linked  map[string]bool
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
	found, err := p.read(ctx, p.key, emails, []string{p.key})
	if err != nil {
		return nil, err
	}
	for _, obj := range found {
		contacts = append(contacts, obj.ID)
	}
	linked, err := p.companiesOf(ctx, slices.Compact(slices.Sorted(slices.Values(contacts))))
	return slices.Concat(slices.Collect(maps.Values(linked))...), err
}

// companiesOf returns the ids of each contact's companies.
func (p *placement) companiesOf(ctx context.Context, contacts []string) (map[string][]string, error) {
	linked := map[string][]string{}
	for some := range slices.Chunk(contacts, BatchSize) {
		var reply struct {
			Results []struct {
				From ref `json:"from"`
				To   []struct {
					ID json.Number `json:"toObjectId"` // a number or a string
				} `json:"to"`
			} `json:"results"`
			Errors []problem `json:"errors"`
		}
		err := p.api.read(ctx, p.api.path("associations", "contacts/companies/batch/read"), batchRequest{Inputs: inputs(some)}, &reply)
		if err = cmp.Or(err, p.unread(reply.Errors)); err != nil {
			return nil, err
		}
		for _, result := range reply.Results {
			for _, to := range result.To {
				linked[result.From.ID] = append(linked[result.From.ID], to.ID.String())
			}
		}
	}
	return linked, nil
}

type pair struct {
	From ref `json:"from"`
	To   ref `json:"to"`
}

// associate is harmless to repeat, so one row's trouble has the whole call tried again.
func (p *placement) associate(ctx context.Context, pairs []pair) error {
	for some := range slices.Chunk(pairs, BatchSize) {
		var reply struct {
			Errors []problem `json:"errors"`
		}
		path := p.api.path("associations", "contacts/companies/batch/associate/default")
		if err := p.api.http.JSON(ctx, http.MethodPost, path, map[string][]pair{"inputs": some}, &reply); err != nil {
			return err
		}
		if len(reply.Errors) > 0 {
			return fault.TryAgain("hubspot could not link a contact to its company: %s", p.explain(reply.Errors[0]))
		}
	}
	return nil
}
