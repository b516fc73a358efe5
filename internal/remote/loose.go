package remote

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/leadline/leadline/fault"
)

// Buy is JSON for a reply that costs credits. A field of an unexpected type is
// left unknown, since failing on it would buy the same reply again and again.
func (c *Client) Buy(ctx context.Context, method, path string, in, out any) error {
	req, err := c.Request(ctx, method, path, in)
	if err != nil {
		return err
	}
	reply, err := c.Send(req)
	if err != nil || reply.Decode(out) == nil {
		return err
	}
	// Unlike the faster codec, encoding/json goes on past such a field.
	err = json.Unmarshal(reply.Body, out)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); err == nil || ok && mismatch.Field != "" {
		return nil
	}
	return fault.TryAgain("%s sent a reply that could not be read: %w", c.Gate.Vendor, err)
}

// Amount is a count or a sum of money, sent as a number or as a quoted number. Anything else is zero, for unknown.
type Amount float64

// UnmarshalJSON implements json.Unmarshaler.
func (a *Amount) UnmarshalJSON(data []byte) error {
	const most = 1 << 53
	if n, err := strconv.ParseFloat(strings.Trim(string(data), `"`), 64); err == nil && n > 0 && n < most {
		*a = Amount(n)
	}
	return nil
}
