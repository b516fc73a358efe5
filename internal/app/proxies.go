package app

import (
	"fmt"
	"net/netip"
	"strings"
)

// TrustedProxies returns the public networks whose X-Forwarded-For is believed.
func (a *App) TrustedProxies() (proxies []netip.Prefix, err error) {
	const variable = "LEADLINE_TRUSTED_PROXIES"
	for text := range strings.FieldsSeq(strings.ReplaceAll(a.Env.values[variable], ",", " ")) {
		prefix, err := netip.ParsePrefix(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %q is not a network such as 203.0.113.0/24", variable, text)
		}
		proxies = append(proxies, prefix)
	}
	return proxies, nil
}
