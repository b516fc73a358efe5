package crm

import (
	"slices"
	"strconv"
	"strings"
)

// decide is the write policy for one field: we fill blanks and refresh what we
// wrote, and what a person set or cleared stays. It returns false when there is
// nothing to write and nothing new to record.
func decide(field Field, current, want string, m memory) (Change, bool) {
	change := Change{Field: field.Name, Old: current, New: want}
	ours := slices.ContainsFunc(m.ours, func(v string) bool { return Same(v, current) })
	switch {
	case Same(current, want):
		if ours || !m.written || m.theirs {
			return change, false
		}
		// A person changed our value to the one that we would write now.
	case m.theirs:
	case current == "" && !m.written:
		return change, true
	case ours:
		return change, !field.FillOnly
	}
	change.Outcome = Kept
	return change, change != m.last
}

// Same reports whether two values are equal but for the ways in which destinations respell them.
func Same(a, b string) bool {
	plain := func(s string) string { return strings.ReplaceAll(strings.TrimSpace(s), "\r\n", "\n") }
	if a, b = plain(a), plain(b); a == b || a == "" || !strings.Contains(a+b, ".") {
		return a == b
	}
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	return errA == nil && errB == nil && x == y // 250 may come back as 250.0
}
