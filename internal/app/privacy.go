package app

import (
	"fmt"
	"strings"

	"github.com/leadline/leadline/rule"
)

// Privacy holds the privacy keys of a pipeline file.
type Privacy struct {
	// Exclude stops the leads for which it holds before anything is spent on them.
	Exclude string `yaml:"exclude"`
	// Retention erases people who were last handed in longer ago. Zero keeps them.
	Retention Duration `yaml:"retention"`
}

// Guard is what wirePrivacy builds.
type Guard struct {
	// Exclude is nil when no lead is excluded.
	Exclude *rule.Condition
}

func (a *App) wirePrivacy() (err error) {
	if a.Exclude, err = rule.CompileCondition(a.Config.Exclude); err != nil {
		return fmt.Errorf("exclude: %w", err)
	}
	for _, f := range a.Exclude.Facts() {
		if !strings.HasPrefix(f.Name, "lead.") && f.Name != "company.domain" {
			return fmt.Errorf("exclude: %s is not known before a look-up; use lead facts and company.domain, or a destination's \"when\"", f.Name)
		}
	}
	return nil
}
