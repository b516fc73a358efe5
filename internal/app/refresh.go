package app

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
	_ "time/tzdata" // time zones on systems and images that have none

	"github.com/robfig/cron/v3"

	"github.com/leadline/leadline/enrich"
)

// Refresh is the section of that name in a pipeline file.
type Refresh struct {
	Schedule  string   `yaml:"schedule"`
	OlderThan Duration `yaml:"older_than"`
	TimeZone  string   `yaml:"time_zone"`
}

// Age returns how old facts must be for a refresh to buy them again.
func (r Refresh) Age() Duration { return cmp.Or(r.OlderThan, Duration(enrich.DefaultKeepFacts)) }

// Zone returns the schedule's time zone, which is UTC unless one is set.
func (r Refresh) Zone() (*time.Location, error) { return time.LoadLocation(r.TimeZone) }

// Next returns the first tick after a time.
func (r Refresh) Next(after time.Time) (time.Time, error) {
	zone, err := r.Zone()
	if err != nil {
		return time.Time{}, fmt.Errorf("refresh.time_zone: %w; use a name such as Europe/Madrid", err)
	}
	schedule, err := cron.ParseStandard(r.Schedule)
	if err != nil {
		return time.Time{}, fmt.Errorf(`refresh.schedule: %w; use a cron line such as "0 3 * * *"`, err)
	}
	next := schedule.Next(after.In(zone))
	if next.IsZero() {
		return next, errors.New("refresh.schedule names a day that never comes")
	}
	return next, nil
}

func (a *App) checkRefresh() error {
	if a.Config.Refresh.Schedule == "" {
		return nil
	}
	_, err := a.Config.Refresh.Next(time.Now())
	return errors.Join(err, a.RequireBudget("refresh.schedule"))
}

// RequireBudget refuses a setting that would spend money with nobody watching, unless there is a cap.
func (a *App) RequireBudget(setting string) error {
	budget := a.Config.Budget
	paidProvider := slices.ContainsFunc(a.Pipeline.Providers, func(p enrich.Provider) bool { return p.Terms().Credits > 0 })
	priced, _ := a.Pipeline.Model.(interface{ Priced() bool })
	switch {
	case paidProvider && budget.Credits == nil:
		return fmt.Errorf("%s with a paid provider needs budget.daily_credits", setting)
	case priced != nil && priced.Priced() && budget.Credits == nil && budget.USD == nil:
		return fmt.Errorf("%s with a paid model needs budget.daily_model_usd", setting)
	}
	return nil
}
