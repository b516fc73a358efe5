package hubspot

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/leadline/leadline/fault"
)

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

// companiesOf returns the ids of each contact's companies.
func (o *objects) companiesOf(ctx context.Context, contacts []string) (map[string][]string, error) {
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
		err := o.api.read(ctx, o.api.path("associations", "contacts/companies/batch/read"), batchRequest{Inputs: inputs(some)}, &reply)
		if err = cmp.Or(err, o.unread(reply.Errors)); err != nil {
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
func (o *objects) associate(ctx context.Context, pairs []pair) error {
	for some := range slices.Chunk(pairs, BatchSize) {
		var reply struct {
			Errors []problem `json:"errors"`
		}
		path := o.api.path("associations", "contacts/companies/batch/associate/default")
		if err := o.api.http.JSON(ctx, http.MethodPost, path, map[string][]pair{"inputs": some}, &reply); err != nil {
			return err
		}
		if len(reply.Errors) > 0 {
			return fault.TryAgain("hubspot could not link a contact to its company: %s", o.explain(reply.Errors[0]))
		}
	}
	return nil
}
