package crm

import (
	"context"
	"time"

	"github.com/leadline/leadline/lead"
)

// Announcer is a Destination that people read as it arrives. Deliver gets only demo
// requests and leads whose tier has risen; a list becomes one Digest.
type Announcer interface {
	Destination
	// Digest posts the summary of a list.
	Digest(ctx context.Context, digest Digest) error
	// Alert posts that leads are held up. The text may quote a vendor.
	Alert(ctx context.Context, text string) error
	// Patience is how long a demo request may be stuck before it is announced without enrichment.
	Patience() time.Duration
}

// Digest sums up a list, or the tiers that a refresh or rescore raised.
type Digest struct {
	Batch  int64
	Cause  Cause
	Source string
	// Rows, Duplicates, Rejected and Failed are a list's.
	Rows, Duplicates, Rejected, Failed int
	// Tiers counts a list's leads. For another cause it counts only those that rose, by their new tier.
	Tiers map[lead.Tier]int
	// Best holds the highest scores, best first.
	Best []lead.Record
}

// Linker is a Keeper whose records people can open.
type Linker interface {
	// Link returns the page of a record in the first of its Syncs. The URL is empty if it cannot be known.
	Link(remoteID string) Link
}

// Link is a labelled address.
type Link struct {
	Label, URL string
}
