package fake

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"
)

// AssignedOwner is who the assignment rule gives every Lead that it runs on.
const AssignedOwner = "005-round-robin"

type salesforceCollection struct{ Records []Object }

func (s *Salesforce) save(r *http.Request, in salesforceCollection) Reply {
	objects := make([]string, len(in.Records))
	seen := map[any]bool{}
	for i, fields := range in.Records {
		attributes, _ := fields["attributes"].(Object)
		objects[i], _ = attributes["type"].(string)
		delete(fields, "attributes")
		if id, named := fields["id"]; named != (r.Method == http.MethodPatch) || named && seen[id] {
			return salesforceError(http.StatusBadRequest, "INVALID_INPUT", "An id is missing, repeated or out of place.")
		}
		seen[fields["id"]] = true
		for name, value := range fields {
			f, known := s.fields[objects[i]][name]
			if !known && name != "id" {
				return salesforceError(http.StatusBadRequest, "INVALID_FIELD", "No such column '"+name+"'")
			}
			if _, isText := value.(string); isText && slices.Contains([]string{"int", "double", "boolean", "datetime"}, f.Type) {
				return salesforceError(http.StatusBadRequest, "JSON_PARSER_ERROR", "Cannot deserialize instance of "+f.Type)
			}
		}
	}
	if len(objects) > 200 || len(slices.Compact(slices.Clone(objects))) > 10 {
		return salesforceError(http.StatusBadRequest, "EXCEEDED_ID_LIMIT", "Too many records or chunks.")
	}
	results := make([]Object, len(objects))
	for i, fields := range in.Records {
		results[i] = s.saveOne(r.Header, objects[i], fields)
	}
	return Reply{Body: results}
}

func (s *Salesforce) saveOne(header http.Header, object string, fields Object) Object {
	refuse := func(code string, names ...string) Object {
		return Object{"success": false, "errors": []Object{{"statusCode": code, "message": "Not saved.", "fields": names}}}
	}
	id, update := fields["id"]
	delete(fields, "id")
	for name, value := range fields {
		if code := s.invalid(object, name, value); code != "" {
			return refuse(code, name)
		}
	}
	after := Object{}
	maps.Copy(after, s.byID(id))
	maps.Copy(after, fields)
	alike := func(r Object) bool { return r["LastName"] == after["LastName"] && r["Company"] == after["Company"] }
	switch {
	case update && s.byID(id) == nil:
		return refuse("ENTITY_IS_DELETED")
	case after["IsConverted"] == true:
		return refuse("CANNOT_UPDATE_CONVERTED_LEAD")
	case after["LastName"] == nil || object == "Lead" && after["Company"] == nil:
		return refuse("REQUIRED_FIELD_MISSING", "LastName", "Company")
	case !update && (s.blocks || header.Get("Sforce-Duplicate-Rule-Header") != "allowSave=true") && slices.ContainsFunc(s.records, alike):
		return refuse("DUPLICATES_DETECTED")
	}
	if object == "Lead" && header.Get("Sforce-Auto-Assign") != "FALSE" {
		fields["OwnerId"] = AssignedOwner
	}
	if update {
		maps.Copy(s.byID(id), fields)
	} else {
		id = s.add(object, fields)
	}
	return Object{"id": id, "success": true, "errors": []Object{}}
}

func (s *Salesforce) invalid(object, name string, value any) (code string) {
	f, codes, text := s.fields[object][name], s.fields[object][name+"Code"].Options, fmt.Sprint(value)
	switch {
	case f.ReadOnly:
		return "INVALID_FIELD_FOR_INSERT_UPDATE"
	case value == nil:
	case strings.HasPrefix(text, "refused"):
		return "FIELD_CUSTOM_VALIDATION_EXCEPTION"
	case f.Length > 0 && utf8.RuneCountInString(text) > f.Length:
		return "STRING_TOO_LONG"
	case f.Restricted && f.Options[text] == "":
		return "INVALID_OR_NULL_FOR_RESTRICTED_PICKLIST"
	case codes != nil && !slices.Contains(slices.Collect(maps.Values(codes)), text):
		return "FIELD_INTEGRITY_EXCEPTION"
	}
	return ""
}
