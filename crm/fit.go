package crm

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/leadline/leadline/lead"
)

// Option is one choice of a dropdown.
type Option struct {
	Value string `json:"value"`
	Label string `json:"label"`
}

// Choose returns the option that means value: by its name or label, however
// punctuated, or as the range that holds a number.
func Choose(options []Option, value string) (string, error) {
	if slices.ContainsFunc(options, func(o Option) bool { return o.Value == value }) {
		return value, nil
	}
	n, err := strconv.Atoi(value)
	isNumber, wanted := err == nil, gist(value)
	for _, o := range options {
		if isNumber {
			if low, high, ok := lead.Headcount(o.Label); ok && low <= n && n <= high {
				return o.Value, nil
			}
		} else if wanted != "" && (gist(o.Value) == wanted || gist(o.Label) == wanted) {
			return o.Value, nil
		}
	}
	return "", fmt.Errorf("%q is not one of the field's options", lead.Clip(value, 60))
}

// gist makes "Oil & Gas" and OIL_AND_GAS equal.
func gist(text string) string {
	return strings.Join(slices.DeleteFunc(lead.Words(text), func(w string) bool { return w == "and" }), "")
}

// Number returns value if it is a plain numeral.
func Number(value string) (string, error) {
	if _, err := strconv.ParseFloat(value, 64); err != nil || strings.Trim(value, "-.0123456789") != "" {
		return "", fmt.Errorf("%q is not a number", lead.Clip(value, 60))
	}
	return value, nil
}
