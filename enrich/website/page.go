package website

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/lead"
)

// Lengths in characters.
const (
	maxField       = 200
	maxDescription = 1000
	maxExtract     = 1500
	// With less text than minExtract, a page is a shell for a script or a holding notice.
	minExtract = 80
)

var (
	// skipped elements hold nothing about what the company does.
	skipped = strings.Fields("style noscript template svg iframe nav footer aside dialog button select textarea")
	// placeholder matches the title or description of a parked domain or of a server's default page.
	placeholder = regexp.MustCompile(`(?i)\b(domain( name)? (is |may be )?(for sale|parked)|\.\w+ (is|may be) for sale|buy this domain|parked (domain|free))\b|` +
		`^(welcome to nginx|apache2? .*default page|iis windows server|index of /|account suspended|just a moment\.\.\.)`)
	titleBreak = regexp.MustCompile(`\s[-–—·•]\s|[|:]`)
)

// page is what a home page says.
type page struct {
	title string
	// meta holds the first content of each name or property.
	meta   map[string]string
	jsonLD []string
	text   strings.Builder
}

func readPage(body []byte, contentType, domain string) enrich.Finding {
	var root *html.Node
	decoded, err := charset.NewReader(bytes.NewReader(body), contentType)
	if err == nil {
		root, err = html.Parse(decoded)
	}
	if err != nil {
		return enrich.Finding{Note: "the home page is empty or malformed"}
	}
	p := page{meta: map[string]string{}}
	p.walk(root)

	company := findOrganization(p.jsonLD, domain).company()
	company.Name = cmp.Or(company.Name, tidy(p.meta["og:site_name"], maxField), p.nameInTitle(domain))
	company.Description = tidy(cmp.Or(p.meta["description"], p.meta["og:description"], company.Description), maxDescription)
	if text := tidy(p.title+"\n"+p.text.String(), maxExtract); len(text) >= minExtract {
		company.Extract = text
	}
	switch {
	case placeholder.MatchString(p.title) || placeholder.MatchString(company.Description):
		return enrich.Finding{Note: "the home page is a placeholder"}
	case company.Name == "" && company.Thin():
		return enrich.Finding{Note: "the home page says nothing about the company"}
	}
	return enrich.Finding{Company: &company}
}

func (p *page) walk(parent *html.Node) {
	for n := range parent.ChildNodes() {
		switch {
		case n.Type == html.TextNode:
			if text := strings.TrimSpace(n.Data); text != "" && p.text.Len() < 4*maxExtract {
				p.text.WriteString(text + " ")
			}
		case n.Type != html.ElementNode, slices.Contains(skipped, n.Data), hidden(n):
		case n.Data == "meta":
			key := strings.ToLower(cmp.Or(attribute(n, "property"), attribute(n, "name")))
			p.meta[key] = cmp.Or(p.meta[key], strings.TrimSpace(attribute(n, "content")))
		case n.FirstChild == nil:
		case n.Data == "title":
			p.title = cmp.Or(p.title, tidy(n.FirstChild.Data, maxField))
		case n.Data == "script":
			if strings.EqualFold(attribute(n, "type"), "application/ld+json") {
				p.jsonLD = append(p.jsonLD, n.FirstChild.Data)
			}
		default:
			p.walk(n)
		}
	}
}

// nameInTitle returns the part of the title that spells the domain. Any other part is as likely "Home" or a slogan.
func (p *page) nameInTitle(domain string) string {
	label, _, _ := strings.Cut(domain, ".")
	for _, part := range titleBreak.Split(p.title, -1) {
		if lead.SameName(part, label) {
			return strings.TrimSpace(part)
		}
	}
	return ""
}

func attribute(n *html.Node, key string) string {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key }); i >= 0 {
		return n.Attr[i].Val
	}
	return ""
}

func hidden(n *html.Node) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "hidden" || a.Key == "aria-hidden" && a.Val == "true" })
}

// tidy makes a stranger's text one line of valid UTF-8 with no control characters.
func tidy(text string, limit int) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(text, ""), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	})
	return lead.Clip(strings.Join(words, " "), limit)
}
