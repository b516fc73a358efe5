package app

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-yaml/ast"
)

// Duration is a time span that can also be written in days, as "90d".
type Duration time.Duration

// UnmarshalYAML implements yaml.NodeUnmarshaler.
func (d *Duration) UnmarshalYAML(node ast.Node) error {
	if err := d.Set(node.GetToken().Value); err != nil {
		return fmt.Errorf("line %d: %w", node.GetToken().Position.Line, err)
	}
	return nil
}

// Set makes Duration a command-line flag.
func (d *Duration) Set(text string) error {
	span, err := time.ParseDuration(text)
	if days, ok := strings.CutSuffix(text, "d"); ok {
		var n uint64
		n, err = strconv.ParseUint(days, 10, 16)
		span = time.Duration(n) * 24 * time.Hour
	}
	if err != nil || span < 0 {
		return fmt.Errorf("%q is not a time span such as 90d, 12h or 30s", text)
	}
	*d = Duration(span)
	return nil
}

func (d Duration) String() string {
	if day := Duration(24 * time.Hour); d%day == 0 {
		return fmt.Sprintf("%dd", d/day)
	}
	return time.Duration(d).String()
}

// Type names the flag's value in help.
func (Duration) Type() string { return "age" }
