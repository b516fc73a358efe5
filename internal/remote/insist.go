package remote

import (
	"context"
	"time"

	"github.com/leadline/leadline/fault"
)

// Insist repeats a call through passing trouble, for work that a person waits
// for and no queue will take up again. The call must be safe to repeat.
func Insist(ctx context.Context, call func() error) error {
	const tries, firstDelay, longestWait = 6, 100 * time.Millisecond, 15 * time.Second
	for try := 1; ; try++ {
		err := call()
		if err == nil || try == tries {
			return err
		}
		delay := firstDelay << (try - 1)
		switch f := fault.Of(err); {
		case f.Kind == fault.KindWait && time.Until(f.Until) <= longestWait:
			delay = time.Until(f.Until)
		case f.Kind != fault.KindTryAgain:
			return err
		}
		if Sleep(ctx, delay) != nil {
			return err
		}
	}
}
