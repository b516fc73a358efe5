package remote

import "context"

// Places caps the calls in flight for lists at its capacity. A demo request needs no place.
type Places chan struct{}

// Turn waits for a place, which is held until ctx ends, and then for the gate.
func (p Places) Turn(ctx context.Context, gate *Gate) (context.Context, error) {
	if !IsLive(ctx) {
		select {
		case p <- struct{}{}:
			context.AfterFunc(ctx, func() { <-p })
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return gate.Turn(ctx)
}
