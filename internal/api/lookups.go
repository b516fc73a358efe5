package api

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/leadline/leadline/enrich/lookup"
)

type toolList struct {
	Tools []lookup.Definition `json:"tools"`
}

func (a *API) listLookups(w http.ResponseWriter, _ *http.Request) error {
	reply(w, http.StatusOK, toolList{a.service.LookupTools()})
	return nil
}

func (a *API) lookUp(w http.ResponseWriter, r *http.Request) error {
	body, err := readBody(w, r)
	if err != nil {
		return err
	}
	var in lookup.Arguments
	if json.Unmarshal(body, &in) != nil {
		return badBody(errors.New(`the body must be {"questions": ["..."]}`))
	}
	switch result, err := a.service.Lookup(r.Context(), r.PathValue("name"), in.Questions); {
	case errors.Is(err, lookup.ErrUnknown):
		return refuse(http.StatusNotFound, err)
	case errors.Is(err, lookup.ErrBadQuestions):
		return refuse(http.StatusUnprocessableEntity, err)
	case err != nil:
		return err
	default:
		reply(w, http.StatusOK, result)
		return nil
	}
}
