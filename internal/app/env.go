package app

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"strings"

	"github.com/caarlos0/env/v11"
	"github.com/joho/godotenv"
)

// Env holds the addresses set in the environment. Secrets are read one by one, through Secret.
type Env struct {
	Config  string `env:"LEADLINE_CONFIG"`
	DataDir string `env:"LEADLINE_DATA_DIR"`
	Addr    string `env:"LEADLINE_ADDR"     envDefault:"127.0.0.1:8080"`

	ApolloURL   string `env:"APOLLO_BASE_URL"`
	PDLURL      string `env:"PDL_BASE_URL"`
	OpenAIURL   string `env:"OPENAI_BASE_URL"`
	HubSpotURL  string `env:"HUBSPOT_BASE_URL"`
	SheetsURL   string `env:"SHEETS_BASE_URL"`
	LinkupURL   string `env:"LINKUP_BASE_URL"`
	AirtableURL string `env:"AIRTABLE_BASE_URL"`

	values map[string]string
}

// ReadEnv lays environ, as os.Environ gives it, over the .env file in the current folder.
func ReadEnv(environ []string) (Env, error) {
	values := map[string]string{}
	switch data, err := os.ReadFile(".env"); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return Env{}, err
	default:
		if values, err = godotenv.Unmarshal(strings.TrimPrefix(string(data), "\ufeff")); err != nil {
			return Env{}, errors.New(".env has a line that is not NAME=value") // the parser's error would quote it
		}
	}
	maps.Copy(values, env.ToMap(environ))
	e, err := env.ParseAsWithOptions[Env](env.Options{Environment: values})
	e.values = values
	return e, err
}

// Secret returns a variable's value, or the content of the file that NAME_FILE names. It is empty if neither is set.
func (e Env) Secret(name string) (string, error) {
	value, path := e.values[name], e.values[name+"_FILE"]
	if path != "" {
		if value != "" {
			return "", fmt.Errorf("set %s or %s_FILE, not both", name, name)
		}
		data, err := os.ReadFile(path)
		if err != nil {
			// Without the path, in case someone put the secret itself there.
			return "", fmt.Errorf("read the file in %s_FILE: %w", name, errors.Unwrap(err))
		}
		value = string(data)
	}
	return strings.TrimSpace(value), nil
}

// Require is Secret for a variable that must be set.
func (e Env) Require(name string) (string, error) {
	value, err := e.Secret(name)
	if err == nil && value == "" {
		err = fmt.Errorf("set %s in the environment or in .env", name)
	}
	return value, err
}

// Has reports whether a variable or its _FILE twin is set.
func (e Env) Has(name string) bool { return e.values[name] != "" || e.values[name+"_FILE"] != "" }
