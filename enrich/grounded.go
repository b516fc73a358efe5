package enrich

import (
	"slices"
	"strings"
)

// GroundedLines returns text without the lines that hold a figure or a funding
// claim that the data lacks, and whether there were any.
func GroundedLines(text, data string) (kept string, dropped bool) {
	lines := strings.Split(text, "\n")
	all := len(lines)
	lines = slices.DeleteFunc(lines, func(line string) bool { return !grounded(line, data) })
	return strings.TrimSpace(strings.Join(lines, "\n")), len(lines) < all
}
