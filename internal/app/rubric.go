package app

import (
	"cmp"
	"slices"

	"github.com/leadline/leadline/enrich/score"
)

// rubric fills in what the file leaves out of "score".
func (a *App) rubric() (*score.Rubric, error) {
	// Home pages seldom give a headcount, and a rubric that needs one would leave every lead unknown.
	hasHeadcounts := slices.ContainsFunc(a.providerNames(), func(name string) bool { return name != "website" })
	c, standard := a.Config.Score, score.Default(hasHeadcounts, a.Config.Profile != "")
	if c.Criteria == nil {
		c.Criteria = standard.Criteria
	}
	c.Tiers.Hot = cmp.Or(c.Tiers.Hot, standard.Tiers.Hot)
	c.Tiers.Warm = cmp.Or(c.Tiers.Warm, min(standard.Tiers.Warm, c.Tiers.Hot))
	return score.New(c)
}
