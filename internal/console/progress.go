package console

import (
	"fmt"
	"time"

	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/service"
)

// batchRow says how far a batch is, from its running counts alone.
type batchRow struct{ service.BatchStatus }

func batchRows(batches []service.BatchStatus) []batchRow {
	rows := make([]batchRow, len(batches))
	for i, b := range batches {
		rows[i] = batchRow{b}
	}
	return rows
}

// Title is the event or form. The source of a refresh or rescore is no name, and needs its kind before it.
func (b batchRow) Title() string {
	if b.Cause.Submitted() {
		return b.Source
	}
	return label(b.Cause) + ": " + b.Source
}

// Enrichment is the pipeline's stage.
func (b batchRow) Enrichment() ledger.Stage {
	if len(b.Stages) > 0 && b.Stages[0].Queue == ledger.Enrich {
		return b.Stages[0]
	}
	return ledger.Stage{}
}

// Left counts the leads that the slowest stage has yet to see. Those still in the pipeline may reach every destination.
func (b batchRow) Left() int {
	waiting := 0
	for _, stage := range b.Stages {
		if stage.Queue != ledger.Enrich {
			waiting = max(waiting, stage.Open())
		}
	}
	return b.Enrichment().Open() + waiting
}

func (b batchRow) Failures() (n int) {
	for _, stage := range b.Stages {
		n += stage.Failed
	}
	return n
}

// Phase is the batch's state as people think of it.
func (b batchRow) Phase() string {
	switch {
	case b.State == ledger.Importing || b.State == ledger.Cancelled || b.Left() > 0:
		return string(b.State)
	case b.Failures() > 0:
		return "partly_failed"
	}
	return "finished"
}

// Active reports whether the batch still has work to do.
func (b batchRow) Active() bool {
	return b.State == ledger.Importing || b.State != ledger.Cancelled && b.Left() > 0
}

// mark is the work that was left when a page began to watch. It travels in the
// page's address, so that any process can tell the pace from it.
type mark struct {
	at   time.Time
	left int
}

func parseMark(text string) (m mark, ok bool) {
	var ms int64
	_, err := fmt.Sscanf(text, "%d-%d", &ms, &m.left)
	m.at = time.UnixMilli(ms)
	return m, err == nil
}

func (m mark) String() string { return fmt.Sprintf("%d-%d", m.at.UnixMilli(), m.left) }

// until estimates the time to the end, or is 0 while nothing has moved.
func (m mark) until(now mark) time.Duration {
	if now.left >= m.left {
		return 0
	}
	return time.Duration(float64(now.at.Sub(m.at)) * float64(now.left) / float64(m.left-now.left))
}
