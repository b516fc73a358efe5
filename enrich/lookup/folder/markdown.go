package folder

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	// spacing also undoes the no-break spaces of pasted text, after which "#" would start no heading.
	spacing     = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\u00a0", " ")
	frontMatter = regexp.MustCompile(`(?s)\A---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|\z)`)
	// heading matches both "# Title" and a line with === or --- under it.
	heading      = regexp.MustCompile(`\A(?:#{1,6}[ \t]+(.+?)(?:[ \t]+#+)?[ \t]*|(.+)\n(?:=+|-{2,})[ \t]*)(?:\n|\z)`)
	paragraphEnd = regexp.MustCompile(`\n(?:[ \t]*\n|#{1,6}[ \t])`)
)

type document struct{ title, summary, body string }

// parse takes the title and summary from the front matter. Without them, the
// opening heading or else the name is the title, and the first paragraph is the summary.
func parse(name string, data []byte) (document, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return document{}, errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	body := strings.TrimSpace(spacing.Replace(string(data)))
	var front struct {
		Title       string `yaml:"title"`
		Summary     string `yaml:"summary"`
		Description string `yaml:"description"`
	}
	if m := frontMatter.FindStringSubmatch(body); m != nil {
		if err := yaml.Unmarshal([]byte("\n"+m[1]), &front); err != nil { // the line break keeps the file's line numbers
			return document{}, fmt.Errorf("its front matter is not valid YAML: %s", yaml.FormatError(err, false, false))
		}
		body = strings.TrimSpace(body[len(m[0]):])
	}
	title, rest := oneLine(front.Title), body
	for m := heading.FindStringSubmatch(rest); m != nil; m = heading.FindStringSubmatch(rest) {
		title, rest = cmp.Or(title, oneLine(m[1]+m[2])), strings.TrimSpace(rest[len(m[0]):])
	}
	if end := paragraphEnd.FindStringIndex(rest); end != nil {
		rest = rest[:end[0]]
	}
	return document{cmp.Or(title, name), oneLine(cmp.Or(front.Summary, front.Description, rest)), body}, nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
