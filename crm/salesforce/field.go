package salesforce

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/lead"
)

type field struct {
	Name       string       `json:"name"`
	Type       string       `json:"type"`
	Length     int          `json:"length"`
	Createable bool         `json:"createable"`
	Updateable bool         `json:"updateable"`
	Restricted bool         `json:"restrictedPicklist"`
	Options    []crm.Option `json:"picklistValues"`
}

func (f field) numeric() bool {
	return slices.Contains([]string{"int", "double", "currency", "percent"}, f.Type)
}

// fit spells a value as Salesforce would store it, so that we know it again when we read it back.
func (f field) fit(value string) (string, error) {
	var err error
	switch f.Type {
	case "int":
		_, err = strconv.ParseInt(value, 10, 32)
	case "double", "currency", "percent":
		_, err = crm.Number(value)
	case "boolean":
		var b bool
		if b, err = strconv.ParseBool(value); err == nil {
			return strconv.FormatBool(b), nil
		}
	case "date":
		_, err = time.Parse(time.DateOnly, value)
	case "picklist":
		if option, err := crm.Choose(f.Options, value); err == nil || f.Restricted {
			return option, err
		}
		fallthrough
	case "string":
		return lead.Clip(strings.Join(strings.Fields(value), " "), f.Length), nil
	case "textarea":
		return lead.Clip(value, f.Length), nil
	default:
		// Part of a phone number or a link is worse than none.
		if f.Length > 0 && utf8.RuneCountInString(value) > f.Length {
			return "", fmt.Errorf("the value is longer than the field's %d characters", f.Length)
		}
	}
	if err != nil {
		return "", fmt.Errorf("%q does not suit a field of type %s", lead.Clip(value, 60), f.Type)
	}
	return lead.Text(f.encode(value)), nil
}

// encode gives a value its JSON type. Null clears a field.
func (f field) encode(value string) any {
	switch n, err := strconv.ParseFloat(value, 64); {
	case f.Type == "boolean":
		return value == "true"
	case value == "":
		return nil
	case f.numeric() && err == nil:
		return n
	}
	return value
}
