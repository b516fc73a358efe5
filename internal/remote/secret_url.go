package remote

import (
	"net/url"
	"path"
)

// SecretsIn lists the parts of an address that is itself a key, as a webhook's is,
// in the forms in which a server may quote them back.
func SecretsIn(address string) []string {
	const shortestToken = 12 // a shorter part is a word, such as "leads"
	secrets := []string{address}
	u, err := url.Parse(address)
	if err != nil {
		return secrets
	}
	password, _ := u.User.Password()
	secrets = append(secrets, u.RequestURI(), u.Path, password)
	parts := []string{path.Base(u.Path)}
	for _, values := range u.Query() {
		parts = append(parts, values...)
	}
	for _, part := range parts {
		if len(part) >= shortestToken {
			secrets = append(secrets, part)
		}
	}
	return secrets
}
