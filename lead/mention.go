package lead

import (
	"regexp"
	"strings"
)

// Erased stands in a text where an address was.
const Erased = "[erased]"

// mention is an address inside other text, where %40 is a URL's or a form's spelling of @.
var mention = regexp.MustCompile(`[\pL\pN_][\pL\pN._+'&-]*(?:@|%40)[\pL\pN.-]*[\pL\pN]`)

// Redact returns text with Erased in place of each address, in lower case, for which erase is true.
func Redact(text string, erase func(email string) bool) string {
	if !strings.Contains(text, "@") && !strings.Contains(text, "%40") {
		return text
	}
	return mention.ReplaceAllStringFunc(text, func(found string) string {
		if erase(strings.ToLower(strings.Replace(found, "%40", "@", 1))) {
			return Erased
		}
		return found
	})
}
