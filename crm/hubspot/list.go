package hubspot

import (
	"context"
	"iter"
	"net/http"
	"net/url"

	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/lead"
)

// page is one reply of a listing or a search. After is empty on the last.
type page struct {
	Results []object `json:"results"`
	Paging  struct {
		Next struct {
			After string `json:"after"`
		} `json:"next"`
	} `json:"paging"`
}

// Contacts yields each of the account's contacts that has an address. An error ends the sequence.
func (c *Client) Contacts(ctx context.Context) iter.Seq2[lead.Lead, error] {
	return func(yield func(lead.Lead, error) bool) {
		a := c.contacts.api
		query := url.Values{"limit": {lead.Text(BatchSize)}, "properties": {"email,firstname,lastname,company,jobtitle,website,phone"}}
		for {
			var reply page
			err := remote.Insist(ctx, func() error {
				return a.http.JSON(ctx, http.MethodGet, a.path("objects", "contacts?"+query.Encode()), nil, &reply)
			})
			if err != nil {
				yield(lead.Lead{}, err)
				return
			}
			for _, contact := range reply.Results {
				if l, err := contact.lead(); err == nil && !yield(l, nil) {
					return
				}
			}
			if reply.Paging.Next.After == "" {
				return
			}
			query.Set("after", reply.Paging.Next.After)
		}
	}
}

func (o object) lead() (lead.Lead, error) {
	p := o.Properties
	email, err := lead.ParseEmail(p["email"])
	return lead.Lead{
		Email: email, FirstName: p["firstname"], LastName: p["lastname"],
		Company: p["company"], Title: p["jobtitle"], Website: p["website"], Phone: p["phone"],
	}, err
}
