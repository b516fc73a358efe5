package main

import (
	"context"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/service"
)

// follow shows a batch's progress, as a bar on a terminal, and says once why it waits.
func (c *cli) follow(ctx context.Context, s service.Service, batch int64) error {
	bar := progressbar.NewOptions(1, progressbar.OptionSetWriter(c.stderr), progressbar.OptionSetVisibility(isTerminal(c.stderr)),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(), progressbar.OptionSetPredictTime(true))
	defer func() { _ = bar.Clear() }()
	told := map[string]bool{}
	tell := func(topic, format string, args ...any) {
		if !told[topic] {
			told[topic] = true
			_ = bar.Clear()
			c.say(format, args...)
		}
	}
	return s.Follow(ctx, batch, func(p service.Progress) {
		done, total, label := 0, 1, "delivering"
		for _, stage := range p.Stages {
			// Until enrichment ends, a destination's own total is still growing.
			done, total = done+stage.Done+stage.Failed, total+stage.Total+p.Stages[0].Open()
			if stage.Queue == ledger.Enrich && stage.Open() > 0 {
				total, label = total-stage.Open(), english.Sprintf("enriching %d of %d", stage.Done, stage.Total)
			}
		}
		bar.ChangeMax(total)
		bar.Describe(label)
		_ = bar.Set(done)
		for _, pause := range p.Pauses {
			if pause.Kind == fault.KindWait && time.Until(pause.Until) > 0 {
				tell(pause.Vendor, "Waiting until %s: %s", pause.Until.Local().Format(time.TimeOnly), pause.Reason)
			}
		}
		for _, trouble := range p.Troubles {
			if !trouble.Failed {
				tell(trouble.Queue, "Trying again shortly: %s", trouble.Error)
			}
		}
	})
}
