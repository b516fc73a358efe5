package table

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/leadline/leadline/lead"
)

var (
	scientific = regexp.MustCompile(`^\d([.,]\d+)?e\+?(0?\d|1[0-4])$`)
	// fraction is what can go without changing the number much: zeros, or the cents after a thousand or more.
	fraction = regexp.MustCompile(`(?:(\d)[.,]00?|(\d\D?\d{3})[.,]\d\d?)( ?\D*)$`)
	// ambiguous matches decimals, signs and shares, whose digits alone would give the wrong number.
	ambiguous = regexp.MustCompile(`\d[.,](\d{1,2}|\d{4,})(\D|$)|^[-−(]|%`)
	// harmless words may stand beside a number. Any other could be a scale, such as "bn" or "Mio".
	harmless = strings.Fields("k to or and more less fewer than over under about approx ca employees people staff usd us eur gbp chf cad aud")
)

// number reads a whole number with any thousands separator. A range counts as its lower end, and words alone as unknown.
func number(column, cell string) (int, error) {
	if n, err := strconv.Atoi(cell); err == nil && n >= 0 {
		return n, nil
	}
	text := strings.ToLower(norm.NFKC.String(cell))
	if !strings.ContainsFunc(text, unicode.IsDigit) || strings.HasPrefix(text, "#div/0") {
		return 0, nil
	}
	if scientific.MatchString(text) {
		n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		return int(math.Round(n)), err
	}
	text = fraction.ReplaceAllString(text, "$1$2$3")
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	low, _, ok := lead.Headcount(text)
	if !ok || ambiguous.MatchString(text) || slices.ContainsFunc(words, func(w string) bool { return !slices.Contains(harmless, w) }) {
		return 0, fmt.Errorf("%s is %q; write a whole number such as 1200", column, cell)
	}
	return low, nil
}
