package fake

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Chapters is how many chapters the Airtable fake holds.
const Chapters = 15

// Chapter returns the fields of a chapter, counting from 1. Its content is about 5 KB.
func Chapter(n int) Object {
	return Object{
		"Name": fmt.Sprintf("Chapter %d", n), "Summary": fmt.Sprintf("Summary of chapter %d.", n),
		"Content": strings.Repeat(fmt.Sprintf("Body of chapter %d. ", n), 250), "Notes": "private editor's note",
	}
}

// NewAirtable starts an Airtable whose one table, "Play book" in the base appExample, comes in two pages and ends in a blank row.
func NewAirtable() *Vendor {
	const pageSize, cursor = 10, "itrExample/rec+11"
	v := NewVendor()
	Handle(v, "GET /{base}/{table}", authorised(func(r *http.Request, _ struct{}) Reply {
		if r.PathValue("base") != "appExample" || r.PathValue("table") != "Play book" {
			return airtableError(http.StatusForbidden, "INVALID_PERMISSIONS_OR_MODEL_NOT_FOUND")
		}
		query := r.URL.Query()
		records := []Object{}
		for n := 1; n <= Chapters+1; n++ {
			id, chapter, fields := fmt.Sprintf("rec%014d", n), Chapter(n), Object{}
			for _, name := range query["fields[]"] {
				if chapter[name] == nil {
					return airtableError(http.StatusUnprocessableEntity, "UNKNOWN_FIELD_NAME")
				}
				if n <= Chapters {
					fields[name] = chapter[name]
				}
			}
			if !query.Has("filterByFormula") || strings.Contains(query.Get("filterByFormula"), "RECORD_ID()='"+id+"'") {
				records = append(records, Object{"id": id, "fields": fields})
			}
		}
		switch offset := query.Get("offset"); {
		case offset == cursor:
			return Reply{Body: Object{"records": records[pageSize:]}}
		case offset != "":
			return airtableError(http.StatusUnprocessableEntity, "LIST_RECORDS_ITERATOR_NOT_AVAILABLE")
		case len(records) > pageSize:
			return Reply{Body: Object{"records": records[:pageSize], "offset": cursor}}
		}
		slices.Reverse(records) // a filter keeps no order
		return Reply{Body: Object{"records": records}}
	}))
	return v
}

func airtableError(status int, kind string) Reply {
	return Reply{Status: status, Body: Object{"error": Object{"type": kind, "message": kind}}}
}
