package lookup

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/lead"
)

// owner starts a cache key, and says whose data the entry holds.
type owner string

func company(r *lead.Record) owner { return owner("domain/" + r.Domain) }

// person owns whatever draws on a lead's own details, so that `forget` finds it by their address.
func person(r *lead.Record) owner { return owner(enrich.PersonKey(r.Lead.Email)) }

// nobody owns what goes through unkept. It is new each time, so that no caller waits for another's claim.
func nobody() owner { return owner("once/" + rand.Text()) }

// key names the owner's entry for a step with the given input.
func (o owner) key(step string, input ...string) string {
	return fmt.Sprintf("%s/%s/%.12x", o, step, sha256.Sum256(fmt.Appendf(nil, "%q", input)))
}

// unkept holds spending to the budget but stores no reply. A free-form question
// may be about a person, and nothing would tell `forget` which one.
type unkept struct{ enrich.Cache }

func (u unkept) Settle(ctx context.Context, r enrich.Receipt) error {
	r.Values = nil
	return u.Cache.Settle(ctx, r)
}
