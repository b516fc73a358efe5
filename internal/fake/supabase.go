package fake

import (
	"encoding/json"
	"net/http"
)

// NewSupabase starts a project with the function match_documents, for the vectors of Model.
// Its nearest row has a similarity of 0.7, or of 0.2 for a question with "ghost" in it.
func NewSupabase() *Vendor {
	v := NewVendor()
	Handle(v, "POST /rest/v1/rpc/{function}", authorised(func(r *http.Request, in map[string]json.RawMessage) Reply {
		if r.Header.Get("Apikey") != Key {
			return Reply{Status: http.StatusUnauthorized, Body: Object{"message": "No API key found in request"}}
		}
		known := r.PathValue("function") == "match_documents"
		for name := range in {
			known = known && (name == "query_embedding" || name == "match_count" || name == "filter")
		}
		if !known {
			return Reply{Status: http.StatusNotFound, Body: Object{"code": "PGRST202", "message": "Could not find the function"}}
		}
		var vector []float64
		if json.Unmarshal(in["query_embedding"], &vector) != nil || len(vector) != 2 {
			return Reply{Status: http.StatusBadRequest, Body: Object{"code": "22000", "message": "different vector dimensions"}}
		}
		rows := []Object{
			{"id": 7, "content": "Annual billing is available.", "metadata": Object{"loc": "chunk metadata"}, "similarity": 0.2 + 0.5*vector[0]},
			{"id": "b", "content": nil, "metadata": Object{}, "similarity": 0.2 + 0.4*vector[0]},
			{"id": 9, "content": "Office hours.", "metadata": nil, "similarity": 0.19},
			{"id": 10, "content": "Never embedded.", "metadata": nil, "similarity": nil},
		}
		count := len(rows)
		_ = json.Unmarshal(in["match_count"], &count) // without it the function returns every row
		return Reply{Body: rows[:min(count, len(rows))]}
	}))
	return v
}
