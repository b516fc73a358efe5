package app

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-yaml"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/enrich/score"
	"github.com/leadline/leadline/internal/ledger"
)

// DefaultConfig is the pipeline file that is read when none is named.
const DefaultConfig = "leadline.yaml"

// Config is a pipeline file. docs/configuration.md describes each key.
type Config struct {
	DataDir string `json:"-" yaml:"data_dir"`

	Sources  `yaml:",inline"`
	Research `yaml:",inline"`
	Privacy  `yaml:",inline"`
	Inbound  `yaml:",inline"`

	FreeMail []string `yaml:"free_mail"`
	Cache    struct {
		Facts  Duration `yaml:"facts"`
		Misses Duration `yaml:"misses"`
	} `yaml:"cache"`

	Models  Models       `yaml:"models"`
	Profile string       `yaml:"profile"`
	Score   score.Config `yaml:"score"`

	Destinations Destinations `yaml:"destinations"`

	Refresh Refresh `yaml:"refresh"`

	Limits map[string]float64 `yaml:"limits"`
	Budget ledger.Budget      `yaml:"budget"`

	// Path is where the file was read, and empty when there is none.
	Path string `json:"-" yaml:"-"`
}

// LoadConfig reads a pipeline file. With an empty path it reads DefaultConfig if that exists.
func LoadConfig(path string) (Config, error) {
	c := Config{Path: cmp.Or(path, DefaultConfig)}
	data, err := os.ReadFile(c.Path)
	if path == "" && errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat("leadline.yml"); err == nil {
			return c, errors.New("rename leadline.yml to leadline.yaml, or name it with --config")
		}
		c.Path = ""
	} else if err != nil {
		return c, err
	}
	if err := c.decode([]byte(strings.TrimPrefix(string(data), "\ufeff"))); err != nil {
		return c, fmt.Errorf("%s: %w", c.Path, err)
	}
	return c, nil
}

func (c *Config) decode(data []byte) error {
	// A section with no settings is null, which a struct cannot tell from absent.
	var sections map[string]any
	path := c.Path
	if err := cmp.Or(checkKeys(data), yaml.UnmarshalWithOptions(data, c, yaml.Strict()), yaml.Unmarshal(data, &sections)); err != nil {
		return explain(err)
	}
	destinations, _ := sections["destinations"].(map[string]any)
	c.Path, c.Destinations.Named = path, slices.Sorted(maps.Keys(destinations))
	if _, named := sections["person"]; named && c.Person == nil {
		c.Person = &Person{}
	}

	c.Cache.Facts = cmp.Or(c.Cache.Facts, Duration(enrich.DefaultKeepFacts))
	c.Cache.Misses = cmp.Or(c.Cache.Misses, Duration(enrich.DefaultKeepMisses))
	for key, span := range map[string]Duration{
		"retention": c.Retention, "refresh.older_than": c.Refresh.OlderThan, "cache.facts": c.Cache.Facts, "cache.misses": c.Cache.Misses,
	} {
		if d := time.Duration(span); d > 0 && d < time.Hour && d%time.Minute == 0 {
			return fmt.Errorf("%s: m means minutes; write months as days, such as 90d", key)
		}
	}
	return nil
}

// Resolve makes a path in the file relative to the file.
func (c *Config) Resolve(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[2:])
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(c.Path), path)
}

// Digest identifies the settings, whatever the file's comments and layout.
func (c *Config) Digest() string {
	data, _ := json.Marshal(c) // plain settings, which always encode
	return fmt.Sprintf("%x", sha256.Sum256(data))
}
