package crm

import (
	"slices"

	"github.com/leadline/leadline/lead"
)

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

// CustomFacts lists the facts that the user's own fields read. A destination whose defaults are
// Columns asks for only these: like an output file, it shows what is known without making providers fetch more.
func (m Mapping) CustomFacts() []lead.Fact {
	return slices.DeleteFunc(slices.Clone(m), func(f Field) bool { return !f.Custom }).Facts()
}
