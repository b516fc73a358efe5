package apollo

import (
	"context"
	"net/http"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/internal/remote"
)

// People is an enrich.People. It follows https://docs.apollo.io/reference/people-enrichment.
//
// It asks about one address at a time. A bulk reply keeps no order and gives each person's
// work address, so it could not be joined to the personal addresses that need it most.
type People struct{ http *remote.Client }

// People returns the client's look-up of people.
func (c *Client) People() People { return People{c.people} }

// Terms implements enrich.People.
func (People) Terms() enrich.Terms { return enrich.Terms{Name: name, PerCall: 1, Credits: 1} }

// Turn implements enrich.People.
func (p People) Turn(ctx context.Context) (context.Context, error) { return p.http.Gate.Turn(ctx) }

// Person implements enrich.People.
func (p People) Person(ctx context.Context, email string) (enrich.Person, enrich.Cost, error) {
	var reply struct {
		Person struct {
			FirstName    string        `json:"first_name"`
			LastName     string        `json:"last_name"`
			Title        string        `json:"title"`
			Confidence   string        `json:"match_confidence"`
			Organization *organization `json:"organization"`
		} `json:"person"`
	}
	// The address goes in the body, where no log of URLs can keep it.
	if err := p.http.Buy(ctx, http.MethodPost, "/people/match", map[string]string{"email": email}, &reply); err != nil {
		return enrich.Person{}, enrich.Cost{}, err
	}
	var person enrich.Person
	match, cost := reply.Person, enrich.Cost{Calls: 1}
	named := match.FirstName+match.LastName+match.Title != "" && match.Confidence != "none"
	if named && match.Confidence != "low" {
		person = enrich.Person{Known: true, FirstName: match.FirstName, LastName: match.LastName, Title: match.Title}
	}
	if org := match.Organization; org != nil && org.Name+org.domain() != "" {
		person.Employer, person.Domain = org.company(), org.domain()
	}
	if named || person.Employer != nil { // the reply does not say what it cost, so any data counts
		cost.Credits = 1
	}
	return person, cost, nil
}
