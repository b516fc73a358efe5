package crm

import "github.com/leadline/leadline/lead"

// Columns returns the columns of an output file as a destination's default fields.
func Columns() map[string]string {
	fields := map[string]string{}
	for _, f := range lead.Facts() {
		if f.Column != "" {
			fields[f.Column] = f.Name
		}
	}
	return fields
}
