package enrich

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/lead"
)

// People finds the person behind an email address. Calls may be concurrent.
type People interface {
	// Terms gives the vendor's name and the most that one address costs.
	Terms() Terms
	// Turn waits until the vendor's rate limit allows the next call of Person.
	Turn(ctx context.Context) (context.Context, error)
	// Person returns the zero Person for an unknown address. A miss is an answer, and is cached.
	Person(ctx context.Context, email string) (Person, Cost, error)
}

// Person is a vendor's answer for one address.
type Person struct {
	// Known is false when the vendor did not match the person, though it may still name an employer.
	Known     bool   `json:"known,omitempty"`
	FirstName string `json:"first_name,omitempty"`
	LastName  string `json:"last_name,omitempty"`
	Title     string `json:"title,omitempty"`
	// Employer is where they hold that title, and Domain is its domain. Either may be unknown.
	Employer *lead.Company `json:"employer,omitempty"`
	Domain   string        `json:"domain,omitempty"`
	// FetchedAt is set by the pipeline.
	FetchedAt time.Time `json:"fetched_at"`
}

const personPrefix = "person/"

// PersonKey is the cache key of what was bought about an address.
func PersonKey(email string) string { return personPrefix + email }

// findPeople comes after the waterfall, so that PeopleWhen can read company facts.
func (p *Pipeline) findPeople(ctx context.Context, results []*Result, opts Options) {
	wanted := map[string][]*Result{}
	for _, r := range results {
		if p.wantsPerson(r) {
			key := PersonKey(r.Record.Lead.Email)
			wanted[key] = append(wanted[key], r)
		}
	}
	source := p.People.Terms().Name
	var placed []*Result
	employers := map[*Result]*lead.Company{}
	for key, bought := range p.people(opts).Get(ctx, opts.Cache, slices.Collect(maps.Keys(wanted))) {
		for _, r := range wanted[key] {
			record, person := &r.Record, bought.Value
			switch {
			case fault.Is(bought.Err, fault.KindBadRow): // the lead is still worth delivering
				record.Notes = append(record.Notes, "the person was not looked up: "+bought.Err.Error())
			case bought.Err != nil:
				r.Err = bought.Err
			case !person.Known:
				// An employer without a person is a guess from the address, which for a personal one is its mail host.
				if record.Domain != "" && record.Domain == person.Domain {
					employers[r] = person.Employer
				}
			case person.worksElsewhere(record):
				other := lead.Clip(cmp.Or(person.Employer.Name, person.Domain), 100)
				record.Notes = append(record.Notes, source+": lists the person at another company ("+other+"), so that entry was not used")
			default:
				if p.personal(person.Domain) {
					person.Domain = ""
				}
				if record.Domain == "" && person.Domain != "" {
					placed = append(placed, r)
				}
				if person.fill(record, source); person.Domain != "" {
					employers[r] = person.Employer
				}
			}
		}
	}
	// The providers come first, so that the lead has the same facts as their colleagues.
	p.findCompanies(ctx, placed, opts)
	for r, employer := range employers {
		offer(&r.Record, employer)
	}
}

func (p *Pipeline) wantsPerson(r *Result) bool {
	if r.Record.Lead.Title != "" && r.Record.Domain != "" {
		return false
	}
	if errors.Is(r.Err, ErrNotBought) { // a dry run counts whom the missing facts could let through
		return p.PeopleWhen.Judge(&r.Record) != lead.No
	}
	return r.Err == nil && p.PeopleWhen.Holds(&r.Record)
}

func (p *Pipeline) people(opts Options) Purchase[Person] {
	terms := p.People.Terms()
	return Purchase[Person]{
		Account: Account{Vendor: terms.Name, Step: "person"},
		Most:    func(string) Cost { return Cost{Credits: terms.Credits} },
		Turn:    p.People.Turn,
		Usable: func(_ string, person Person, savedAt time.Time) bool {
			return opts.fresh(savedAt, p.keep(person.Known))
		},
		Buy: func(ctx context.Context, keys []string, stale map[string]Person) (map[string]Person, Cost, error) {
			key := keys[0]
			person, cost, err := p.People.Person(ctx, strings.TrimPrefix(key, personPrefix))
			if err != nil {
				return nil, cost, err
			}
			if person.FetchedAt = now(); person.Employer != nil {
				person.Employer.Source, person.Employer.FetchedAt = terms.Name, person.FetchedAt
			}
			if !person.Known && stale[key].Known {
				person = stale[key]
			}
			return map[string]Person{key: person}, cost, nil
		},
	}
}

// worksElsewhere reports whether the vendor's employer is not the one that the lead's address or own words name.
// The title would then be that of another job.
func (p Person) worksElsewhere(r *lead.Record) bool {
	switch {
	case p.Employer == nil:
		return false
	case r.Domain != "" && p.Domain != "":
		return r.Domain != p.Domain
	case r.Domain != "":
		return !lead.SameName(p.Employer.Name, r.Lead.Company) && !lead.SameName(p.Employer.Name, r.Company.Name)
	}
	return r.Lead.Company != "" && !lead.SameName(p.Employer.Name, r.Lead.Company)
}

// fill sets the record's blanks, and notes which they were.
func (p Person) fill(r *lead.Record, source string) {
	var facts []string
	add := func(fact string, field *string, value string) {
		if *field == "" && value != "" {
			*field, facts = value, append(facts, fact)
		}
	}
	if r.Lead.Name() == "" { // half of one name and half of another could be nobody's
		add("lead.first_name", &r.Lead.FirstName, p.FirstName)
		add("lead.last_name", &r.Lead.LastName, p.LastName)
	}
	add("lead.title", &r.Lead.Title, p.Title)
	if r.Domain == "" && p.Employer != nil {
		add("lead.company", &r.Lead.Company, p.Employer.Name)
	}
	add("company.domain", &r.Domain, p.Domain)
	if facts != nil {
		r.Added = &lead.Added{Facts: facts, Source: source, FetchedAt: p.FetchedAt}
	}
}
