package service

import (
	"context"
	"sync"
)

// Finding is the outcome of one check.
type Finding struct {
	Name   string
	Advice []string
	Err    error
}

// Check tries every vendor in use, side by side, without spending or writing.
func (s Service) Check(ctx context.Context) []Finding {
	findings := make([]Finding, len(s.Checks))
	var wg sync.WaitGroup
	for i, check := range s.Checks {
		wg.Go(func() {
			advice, err := check.Run(ctx)
			findings[i] = Finding{check.Name, advice, err}
		})
	}
	wg.Wait()
	return findings
}
