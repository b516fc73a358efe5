package linkup

import (
	"regexp"
	"slices"
	"strings"

	"github.com/leadline/leadline/lead"
)

var hostName = regexp.MustCompile(`[\pL\d-]+(?:\.[\pL\d-]+)+`)

// concerns reports whether the answer is about the company at a domain. Something
// must tie it to that domain, and it must not draw on a look-alike one.
func (a sourcedAnswer) concerns(domain string) bool {
	used, mentioned := domainsIn(a.Answer), []string(nil)
	for _, source := range a.Sources {
		used, mentioned = append(used, lead.Domain(source.URL)), append(mentioned, domainsIn(source.Snippet)...)
	}
	tied := slices.Contains(used, domain) || slices.Contains(mentioned, domain)
	return tied && !slices.ContainsFunc(used, func(other string) bool { return namesake(other, domain) })
}

func domainsIn(text string) []string {
	hosts := hostName.FindAllString(text, -1)
	for i, host := range hosts {
		hosts[i] = lead.Domain(host)
	}
	return hosts
}

// namesake reports whether other is a different domain with the company's name in it.
func namesake(other, domain string) bool {
	name, _, _ := strings.Cut(domain, ".")
	otherName, _, _ := strings.Cut(other, ".")
	const distinctive = 4 // a shorter name turns up inside unrelated words
	if len(name) < distinctive {
		return other != domain && slices.Contains(strings.Split(otherName, "-"), name)
	}
	return other != domain && strings.Contains(strings.ReplaceAll(otherName, "-", ""), strings.ReplaceAll(name, "-", ""))
}
