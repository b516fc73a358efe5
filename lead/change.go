package lead

import (
	"slices"
	"strings"
)

// Change is a fact that differs between two versions of a record.
type Change struct {
	Fact string `json:"fact"`
	Old  string `json:"old,omitempty"`
	New  string `json:"new,omitempty"`
}

var tracked = slices.DeleteFunc(Facts(), func(f Fact) bool {
	return strings.HasPrefix(f.Name, "lead.") || f.Name == "reasons" || f.Name == "notes"
})

// RoseFrom reports whether t is a step up to warm or hot.
func (t Tier) RoseFrom(earlier Tier) bool {
	return earlier != Hot && (t == Hot || t == Warm && earlier != Warm)
}

// Changes lists what enrichment has changed. What the lead says about themselves is left to their submissions.
func Changes(before, after *Record) []Change {
	var changes []Change
	for _, f := range tracked {
		if a, b := Text(f.Get(before)), Text(f.Get(after)); a != b {
			changes = append(changes, Change{f.Name, a, b})
		}
	}
	return changes
}
