package fake

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

// Salesforce is an org with Leads and Contacts, an assignment rule, and a duplicate
// rule that matches on last name and company. It refuses any value that starts with "refused".
type Salesforce struct {
	*Vendor
	sessions

	fields map[string]map[string]SalesforceField
	// records are oldest first.
	records []Object
	// cursors hold what is left of long answers.
	cursors    [][]Object
	used, most int
	blocks     bool
}

// SalesforceField is a field as describe shows it.
type SalesforceField struct {
	Type       string
	Length     int
	Restricted bool
	ReadOnly   bool
	// Options are labels by value.
	Options map[string]string
}

const salesforceRoot = "/services/data/v67.0"

// NewSalesforce starts an org with standard fields only. Its client id and secret are both Key.
func NewSalesforce() *Salesforce {
	s := &Salesforce{Vendor: NewVendor(), most: 100_000}
	s.vendor = s.Vendor
	contact := map[string]SalesforceField{
		"Id": {Type: "id", ReadOnly: true}, "OwnerId": {Type: "reference"}, "Email": {Type: "email", Length: 80}, "Phone": {Type: "phone", Length: 40},
		"FirstName": {Type: "string", Length: 40}, "LastName": {Type: "string", Length: 80}, "Title": {Type: "string", Length: 128},
	}
	lead := map[string]SalesforceField{
		"IsConverted": {Type: "boolean", ReadOnly: true}, "ConvertedContactId": {Type: "reference", ReadOnly: true},
		"Company": {Type: "string", Length: 255}, "Website": {Type: "url", Length: 255}, "Country": {Type: "string", Length: 80},
		"NumberOfEmployees": {Type: "int"}, "Description": {Type: "textarea", Length: 32_000}, "LeadSource": {Type: "picklist", Length: 255},
		"Industry": {Type: "picklist", Length: 255, Options: map[string]string{"Agriculture": "Agriculture", "Food & Beverage": "Food & Beverage"}},
	}
	maps.Copy(lead, contact)
	s.fields = map[string]map[string]SalesforceField{"Lead": lead, "Contact": contact}

	Handle(s.Vendor, "POST /services/oauth2/token", func(r *http.Request, _ struct{}) Reply {
		if r.FormValue("grant_type") != "client_credentials" || r.FormValue("client_id") != Key || r.FormValue("client_secret") != Key {
			return refuseGrant("invalid_client", "invalid client credentials: "+r.FormValue("client_secret"))
		}
		return Reply{Body: Object{"access_token": s.login(), "instance_url": s.URL + "/instance", "token_type": "Bearer", "issued_at": "1798880400000"}}
	})
	salesforceRoute(s, "GET", "/sobjects/{object}/describe", s.describe)
	salesforceRoute(s, "GET", "/query", s.query)
	salesforceRoute(s, "GET", "/query/{cursor}", func(r *http.Request, _ struct{}) Reply {
		cursor, _ := strconv.Atoi(r.PathValue("cursor"))
		return s.page(s.cursors[cursor])
	})
	salesforceRoute(s, "POST", "/composite/sobjects", s.save)
	salesforceRoute(s, "PATCH", "/composite/sobjects", s.save)
	return s
}

func salesforceRoute[In any](s *Salesforce, method, path string, handler func(*http.Request, In) Reply) {
	Handle(s.Vendor, method+" /instance"+salesforceRoot+path, func(r *http.Request, in In) Reply {
		switch {
		case !s.accepts(r):
			return salesforceError(http.StatusUnauthorized, "INVALID_SESSION_ID", "Session expired or invalid: "+r.Header.Get("Authorization"))
		case s.used >= s.most:
			return salesforceError(http.StatusForbidden, "REQUEST_LIMIT_EXCEEDED", "TotalRequests Limit exceeded.")
		case len(r.RequestURI) > 16_000:
			return Reply{Status: http.StatusRequestURITooLong, Body: ""}
		}
		s.used++
		reply := handler(r, in)
		reply.Header = http.Header{"Sforce-Limit-Info": {fmt.Sprintf("api-usage=%d/%d", s.used, s.most)}}
		return reply
	})
}

func salesforceError(status int, code, message string) Reply {
	return Reply{Status: status, Body: []Object{{"errorCode": code, "message": message}}}
}

func (s *Salesforce) describe(r *http.Request, _ struct{}) Reply {
	var fields []Object
	for name, f := range s.fields[r.PathValue("object")] {
		options := []Object{}
		for value, label := range f.Options {
			options = append(options, Object{"value": value, "label": label, "active": true})
		}
		fields = append(fields, Object{
			"name": name, "type": f.Type, "length": f.Length, "createable": !f.ReadOnly, "updateable": !f.ReadOnly,
			"restrictedPicklist": f.Restricted, "picklistValues": options,
		})
	}
	return Reply{Body: Object{"createable": true, "updateable": true, "fields": fields}}
}

const soqlString = `'((?:[^'\\]|\\['\\nrt])*)'`

var (
	soql         = regexp.MustCompile(`^SELECT ([\w,]+) FROM (\w+) WHERE (\w+) IN \(((?:` + soqlString + `,?)+)\) ORDER BY CreatedDate,Id$`)
	soqlValue    = regexp.MustCompile(soqlString)
	soqlUnescape = strings.NewReplacer(`\'`, `'`, `\\`, `\`)
)

func (s *Salesforce) query(r *http.Request, _ struct{}) Reply {
	m := soql.FindStringSubmatch(r.FormValue("q"))
	if m == nil {
		return salesforceError(http.StatusBadRequest, "MALFORMED_QUERY", "unexpected token")
	}
	names, object, by, wanted := strings.Split(m[1], ","), m[2], m[3], map[string]bool{}
	for _, name := range names {
		if _, ok := s.fields[object][name]; !ok {
			return salesforceError(http.StatusBadRequest, "INVALID_FIELD", "No such column '"+name+"'")
		}
	}
	for _, value := range soqlValue.FindAllStringSubmatch(m[4], -1) {
		wanted[strings.ToLower(soqlUnescape.Replace(value[1]))] = true
	}
	var rows []Object
	for _, record := range s.records {
		if value, _ := record[by].(string); objectOf(record) == object && wanted[strings.ToLower(value)] {
			row := Object{"attributes": Object{"type": object}}
			for _, name := range names {
				row[name] = record[name]
			}
			rows = append(rows, row)
		}
	}
	return s.page(rows)
}

// page is short, as Salesforce's may be.
func (s *Salesforce) page(rows []Object) Reply {
	const size = 250
	if len(rows) <= size {
		return Reply{Body: Object{"done": true, "records": rows}}
	}
	s.cursors = append(s.cursors, rows[size:])
	return Reply{Body: Object{"done": false, "records": rows[:size], "nextRecordsUrl": salesforceRoot + "/query/" + strconv.Itoa(len(s.cursors)-1)}}
}

func objectOf(record Object) string {
	id, _ := record["Id"].(string)
	return map[string]string{"00Q": "Lead", "003": "Contact"}[id[:min(3, len(id))]]
}

// Add makes a Lead or a Contact as a person would, and returns its id.
func (s *Salesforce) Add(object string, fields Object) (id string) {
	s.Locked(func() { id = s.add(object, fields) })
	return id
}

func (s *Salesforce) add(object string, fields Object) string {
	id := fmt.Sprintf("%s%012dAAA", map[string]string{"Lead": "00Q", "Contact": "003"}[object], len(s.records))
	record := Object{"Id": id, "IsConverted": false}
	maps.Copy(record, fields)
	s.records = append(s.records, record)
	return id
}

func (s *Salesforce) byID(id any) Object {
	var n int
	if _, err := fmt.Sscanf(fmt.Sprint(id), "%3s%12d", new(string), &n); err != nil || n >= len(s.records) {
		return nil
	}
	return s.records[n]
}

// Edit sets a record's fields as a person would.
func (s *Salesforce) Edit(id any, fields Object) { s.Locked(func() { maps.Copy(s.byID(id), fields) }) }

// Records returns the Leads or Contacts with an address, or all of them when it is empty.
func (s *Salesforce) Records(object, email string) (records []Object) {
	s.Locked(func() {
		for _, r := range s.records {
			if objectOf(r) == object && (email == "" || strings.EqualFold(fmt.Sprint(r["Email"]), email)) {
				records = append(records, maps.Clone(r))
			}
		}
	})
	return records
}

// Define adds or changes a field, as an admin would. The zero field removes it.
func (s *Salesforce) Define(object, name string, f SalesforceField) {
	s.Locked(func() {
		if s.fields[object][name] = f; f.Type == "" {
			delete(s.fields[object], name)
		}
	})
}

// BlockDuplicates makes the duplicate rule block a save, where it would only alert.
func (s *Salesforce) BlockDuplicates() { s.Locked(func() { s.blocks = true }) }

// Usage sets how many of the org's daily calls are used.
func (s *Salesforce) Usage(used, most int) { s.Locked(func() { s.used, s.most = used, most }) }
