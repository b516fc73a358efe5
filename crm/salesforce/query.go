package salesforce

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/lead"
)

// maxQuery is for the encoded query. With the headers it must stay under 16,384 bytes.
const maxQuery = 14_000

// record is a Lead or a Contact, by field name.
type record map[string]string

var quote = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace

// query returns some fields of the records whose field by holds one of values. Those of one value come oldest first.
func (a *api) query(ctx context.Context, o *object, by string, values, fields []string) ([]record, error) {
	// Naming a field that the object lacks would fail the whole query.
	s := o.schema.Load()
	names := append(slices.DeleteFunc(slices.Clone(fields), func(name string) bool { return !s.has(name) }), "Id", "Email")
	start := fmt.Sprintf("SELECT %s FROM %s WHERE %s IN (", strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ","), o.name, by)
	var records []record
	for len(values) > 0 {
		q, separator := url.QueryEscape(start), ""
		for len(values) > 0 && (separator == "" || len(q) < maxQuery) {
			q, separator, values = q+url.QueryEscape(separator+"'"+quote(values[0])+"'"), ",", values[1:]
		}
		some, err := a.pages(ctx, a.root+"/query?q="+q+url.QueryEscape(") ORDER BY CreatedDate,Id"))
		if err != nil {
			return nil, err
		}
		records = append(records, some...)
	}
	return records, nil
}

func (a *api) pages(ctx context.Context, path string) (records []record, err error) {
	for {
		var page struct {
			Done    bool             `json:"done"`
			Next    string           `json:"nextRecordsUrl"`
			Records []map[string]any `json:"records"`
		}
		if err := a.get(ctx, path, &page); err != nil {
			return nil, err
		}
		for _, fields := range page.Records {
			delete(fields, "attributes")
			r := make(record, len(fields))
			for name, value := range fields {
				r[name] = lead.Text(value)
			}
			records = append(records, r)
		}
		if page.Done {
			return records, nil
		}
		// Taking a partial answer for the whole would create duplicates.
		if path = page.Next; !strings.HasPrefix(path, "/") {
			return nil, fault.TryAgain("salesforce did not finish its answer to a query")
		}
	}
}
