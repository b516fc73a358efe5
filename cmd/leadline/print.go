package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"unicode"

	"golang.org/x/term"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"
)

// english writes numbers with thousands separators.
var english = message.NewPrinter(language.English)

// say writes a line of progress or advice to standard error.
func (c *cli) say(format string, args ...any) {
	fmt.Fprintln(c.stderr, plain(english.Sprintf(format, args...)))
}

// plain keeps a lead's text from sending control codes to the terminal.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return ' '
		}
		return r
	}, text)
}

func (c *cli) printJSON(value any) error {
	encoder := json.NewEncoder(c.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// page lines up text whose columns are separated by tabs.
type page struct{ *tabwriter.Writer }

func newPage(w io.Writer) page { return page{tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)} }

func (p page) line(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = strings.NewReplacer("\n", " ", "\t", " ").Replace(text)
		}
	}
	fmt.Fprintln(p, plain(english.Sprintf(format, args...)))
}

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// count writes "1 lead" and "2 leads".
func count[N int | float64](n N, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return english.Sprintf("%v %s", number.Decimal(n), thing)
}

// id keeps a number that users type back free of separators.
func id(n int64) string { return fmt.Sprint(n) }
