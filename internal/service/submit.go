package service

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/lead"
)

// Submission is one lead for the live lane, from a form or the API.
type Submission struct {
	// Source names the form. Each source gets one batch a day.
	Source string
	Lead   lead.Lead
	// Once, if set, identifies the submission within its source, so that a redelivery changes nothing.
	Once string
	// Quiet enriches the lead and delivers it nowhere.
	Quiet bool
	// Reason is set when no lead could be read. Text, what was received, is then kept and shown.
	Reason, Text string
}

// Submit returns once the submission is committed, as a lead or, under Admit's rules, as a reject.
// A person who was forgotten and now sends a new request is known again. A Quiet one is not their own.
func (s Service) Submit(ctx context.Context, sub Submission) (ledger.Receipt, error) {
	batch := ledger.Batch{Cause: crm.Request, Source: sub.Source}
	if !sub.Quiet {
		batch.Destinations = s.Config.Destinations.Named
	}
	batch.Digest = fmt.Sprintf("%s %q %q", time.Now().UTC().Format(time.DateOnly), sub.Source, batch.Destinations)
	sub.Lead.Source = cmp.Or(sub.Lead.Source, sub.Source)
	arrival := ledger.Arrival{Lead: sub.Lead, Domain: s.Pipeline.Domain(sub.Lead), Reason: sub.Reason, Text: sub.Text}
	if sub.Once != "" {
		// A hash, because a sender's id can be long, or be the address itself.
		arrival.Once = fmt.Sprintf("%.16x", sha256.Sum256([]byte(sub.Source+"\x00"+sub.Once)))
	}
	suppressed, err := s.suppressed(ctx, []ledger.Arrival{arrival})
	if err != nil {
		return ledger.Receipt{}, err
	}
	returning := suppressed[sub.Lead.Email] && !sub.Quiet && sub.Reason == ""
	if returning {
		delete(suppressed, sub.Lead.Email)
	}
	s.admit(&arrival, suppressed)
	defer s.Worker.Wake()
	receipt, err := s.Ledger.Submit(ctx, batch, arrival)
	if err == nil && returning && !receipt.Repeat {
		err = s.Ledger.Unsuppress(ctx, sub.Lead.Email)
	}
	return receipt, err
}
