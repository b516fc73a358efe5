package api

import (
	"io"
	"log/slog"

	"github.com/leadline/leadline/lead"
)

// NewLog returns a service's JSON log. Nothing of ours logs a lead, but a
// vendor's or a database's error can quote an email address, so those are erased.
func NewLog(w io.Writer) *slog.Logger {
	erase := func(_ []string, a slog.Attr) slog.Attr {
		if kind := a.Value.Kind(); kind == slog.KindString || kind == slog.KindAny {
			return slog.String(a.Key, lead.Redact(a.Value.String(), func(string) bool { return true }))
		}
		return a
	}
	return slog.New(slog.NewJSONHandler(w, &slog.HandlerOptions{ReplaceAttr: erase}))
}
