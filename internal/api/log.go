package api

import (
	"io"
	"log/slog"
	"regexp"
)

// address also matches one in a URL.
var address = regexp.MustCompile(`[^\s"<>(),;:/]+(@|%40)[^\s"<>(),;:/]+`)

// NewLog returns a service's JSON log. Nothing of ours logs a lead, but a
// vendor's or a database's error can quote an email address, so those are masked.
func NewLog(w io.Writer) *slog.Logger {
	mask := func(_ []string, a slog.Attr) slog.Attr {
		if kind := a.Value.Kind(); kind == slog.KindString || kind == slog.KindAny {
			return slog.String(a.Key, address.ReplaceAllString(a.Value.String(), "[email]"))
		}
		return a
	}
	return slog.New(slog.NewJSONHandler(w, &slog.HandlerOptions{ReplaceAttr: mask}))
}
