package lead

import (
	"errors"
	"net/mail"
	"net/url"
	"strings"
	"unicode"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// Errors of ParseEmail.
var (
	ErrNoEmail  = errors.New("no email address")
	ErrBadEmail = errors.New("not an email address")
)

const maxEmail = 254

// ParseEmail returns the address in text, trimmed and in lower case. It accepts
// what people paste: a mailto link, or a name with the address in angle brackets.
func ParseEmail(text string) (string, error) {
	text = strings.TrimFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || r == ',' || r == ';' || r == '.'
	})
	if text == "" {
		return "", ErrNoEmail
	}
	text = strings.TrimPrefix(strings.ToLower(text), "mailto:")
	if open := strings.LastIndexByte(text, '<'); open >= 0 && strings.Count(text, "@") == 1 {
		text = text[open:]
	}
	addr, err := mail.ParseAddress(text)
	if err != nil || len(addr.Address) > maxEmail || strings.ContainsRune(text, '"') || strings.ContainsFunc(addr.Address, invisible) {
		return "", ErrBadEmail
	}
	if _, host, _ := strings.Cut(addr.Address, "@"); registrable(host) == "" {
		return "", ErrBadEmail
	}
	return addr.Address, nil
}

func invisible(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }

// Domain returns the registrable domain of an email address, URL or host name,
// so that every spelling of a company gives one key. It is empty if there is none.
func Domain(text string) string {
	text = strings.TrimSpace(text)
	if !strings.ContainsAny(text, "/:?#") {
		return registrable(text[strings.LastIndexByte(text, '@')+1:])
	}
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(text)
	if err != nil {
		return ""
	}
	return registrable(u.Hostname())
}

func registrable(host string) string {
	host, err := idna.Lookup.ToASCII(strings.TrimSuffix(host, "."))
	tld := host[strings.LastIndexByte(host, '.')+1:]
	if err != nil || len(tld) < 2 || !unicode.IsLetter(rune(tld[0])) {
		return ""
	}
	domain, err := publicsuffix.EffectiveTLDPlusOne(host)
	if err != nil {
		if strings.Contains(host, "..") || strings.HasPrefix(host, ".") || host == tld {
			return ""
		}
		return host // a public suffix can take mail too, as gov.uk does
	}
	return domain
}
