package folder

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	lineEnds    = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")
	frontMatter = regexp.MustCompile(`(?s)\A---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|\z)`)
	// heading matches both "# Title" and a line with === or --- under it.
	heading = regexp.MustCompile(`\A(?:#{1,6}[ \t]+(.+?)[ \t#]*|(.+)\n(?:=+|-{2,})[ \t]*)(?:\n|\z)`)
	blank   = regexp.MustCompile(`\n[ \t]*\n`)
)

type document struct{ title, summary, body string }

// parse takes the title and summary from the front matter. Without them, the
// opening heading or else the name is the title, and the first paragraph is the summary.
func parse(name string, data []byte) (document, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data)
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return document{}, errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	body := strings.TrimSpace(lineEnds.Replace(string(data)))
	var front struct {
		Title       string `yaml:"title"`
		Summary     string `yaml:"summary"`
		Description string `yaml:"description"`
	}
	if m := frontMatter.FindStringSubmatch(body); m != nil {
		if err := yaml.Unmarshal([]byte(m[1]), &front); err != nil {
			return document{}, fmt.Errorf("its front matter is not valid YAML: %s", yaml.FormatError(err, false, false))
		}
		body = strings.TrimSpace(body[len(m[0]):])
	}
	title, rest := front.Title, body
	for m := heading.FindStringSubmatch(rest); m != nil; m = heading.FindStringSubmatch(rest) {
		title, rest = cmp.Or(title, m[1], m[2]), strings.TrimSpace(rest[len(m[0]):])
	}
	if end := blank.FindStringIndex(rest); end != nil {
		rest = rest[:end[0]]
	}
	return document{oneLine(cmp.Or(title, name)), oneLine(cmp.Or(front.Summary, front.Description, rest)), body}, nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
