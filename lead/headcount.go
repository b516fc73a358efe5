package lead

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	wholeNumber = regexp.MustCompile(`\d{1,3}(?:[,.' \x{a0}\x{202f}]\d{3})+\b|\d+`)
	thousands   = regexp.MustCompile(`(?i)(\d)k\b`)
)

// Headcount reads a number of staff or a range, such as "1,200", "51-200", "<10" or "1000+".
func Headcount(text string) (low, high int, ok bool) {
	// A dropdown's options are read for every record, so their usual forms skip the patterns.
	from, to, isRange := strings.Cut(text, "-")
	if a, err := strconv.ParseUint(strings.TrimSuffix(from, "+"), 10, 31); err == nil {
		if b, err := strconv.ParseUint(to, 10, 31); err == nil && a <= b {
			return int(a), int(b), true
		} else if !isRange && strings.HasSuffix(from, "+") {
			return int(a), math.MaxInt32, true
		}
	}
	text = strings.ToLower(thousands.ReplaceAllString(text, "${1}000"))
	var numbers []int
	for _, match := range wholeNumber.FindAllString(text, 3) {
		n, err := strconv.Atoi(strings.Join(Words(match), ""))
		if err != nil {
			return 0, 0, false
		}
		numbers = append(numbers, n)
	}
	switch {
	case len(numbers) == 2 && numbers[0] <= numbers[1]:
		return numbers[0], numbers[1], true
	case len(numbers) != 1:
		return 0, 0, false
	case strings.ContainsAny(text, "+>") || strings.Contains(text, "more") || strings.Contains(text, "over"):
		return numbers[0], math.MaxInt32, true
	case strings.Contains(text, "<") || strings.Contains(text, "less") || strings.Contains(text, "under") || strings.Contains(text, "fewer"):
		return 0, numbers[0], true
	}
	return numbers[0], numbers[0], true
}
