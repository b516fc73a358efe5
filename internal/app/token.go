package app

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// APIToken returns the token of the API and the console, and says where it is kept.
// Without LEADLINE_API_TOKEN it is generated once, into a private file beside the ledger.
func (a *App) APIToken() (token, source string, err error) {
	const variable = "LEADLINE_API_TOKEN"
	if token, err = a.Env.Secret(variable); err != nil || token != "" {
		return token, variable, err
	}
	if a.Env.Has("LEADLINE_DATABASE_URL") {
		return "", "", fmt.Errorf("set %s: machines that share a database have no folder in which to keep one", variable)
	}
	path := filepath.Join(a.Store, "api-token")
	data, err := os.ReadFile(path)
	if token = strings.TrimSpace(string(data)); token != "" || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return token, path, err
	}
	token = rand.Text()
	return token, path, os.WriteFile(path, []byte(token+"\n"), 0o600)
}
