package folder

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

const sample = "---\ntitle: Café pricing\nsummary: Plans and discounts\ntags: [a, b]\n---\n# Heading\n\nTen seats.\n"

func TestTitleAndSummary(t *testing.T) {
	for text, want := range map[string]string{
		sample: "Café pricing|Plans and discounts",
		"---\ndescription: Plans\n---\n# Pricing\nText":    "Pricing|Plans",
		"---\ntitle: 2026\n---\nText":                      "2026|Text",
		"---\n---\nText":                                   "name|Text",
		"# Pricing #\n## Plans\n\nTen\nseats.\n \nMore.":   "Pricing|Ten seats.",
		"# Selling C#\nText":                               "Selling C#|Text",
		"Pricing\n=======\n\nTen seats.":                   "Pricing|Ten seats.",
		"#hashtag first\n\n# Later":                        "name|#hashtag first",
		"# Pricing\nTen seats.\n## Discounts\nNone at all": "Pricing|Ten seats.",
	} {
		doc, err := parse("name", []byte(text))
		if got := doc.title + "|" + doc.summary; got != want || err != nil {
			t.Errorf("%q: got %q and error %v, want %q", text, got, err, want)
		}
	}
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	want := document{"Café pricing", "Plans and discounts", "# Heading\n\nTen seats."}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for _, text := range []string{
		sample, "\ufeff" + sample, "\n" + sample, wide,
		strings.ReplaceAll(sample, "\n", "\r\n"), strings.ReplaceAll(sample, "\n", "\r"), strings.ReplaceAll(sample, " ", "\u00a0"),
	} {
		if got, err := parse("name", []byte(text)); got != want || err != nil {
			t.Errorf("%q: got %q and error %v", text, got, err)
		}
	}
}

func write(t testing.TB, files map[string]string) Folder {
	dir := t.TempDir()
	for name, text := range files {
		file := filepath.Join(dir, name)
		_ = os.MkdirAll(filepath.Dir(file), 0o700) // the write reports a failure
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Folder(dir)
}

func TestOnlyVisibleMarkdownIsListed(t *testing.T) {
	f := write(t, map[string]string{"a.md": "A", "sub/b.MD": "B", "empty.md": "\n", "._a.md": "\x00", ".git/c.md": "C", "d.txt": "D"})
	entries, err := f.List(t.Context())
	if got := fmt.Sprint(entries); got != "[{a.md a A} {sub/b.MD b B}]" || err != nil {
		t.Errorf("listed %s, error %v", got, err)
	}
	items, err := f.Fetch(t.Context(), []string{"sub/b.MD", "gone.md"})
	if got := fmt.Sprint(items); got != "map[sub/b.MD:{b B}]" || err != nil {
		t.Errorf("fetched %s, error %v", got, err)
	}
}

func TestAFileThatCannotBeReadIsNamed(t *testing.T) {
	for text, says := range map[string]string{
		"Caf\xe9":                         "a.md: it is not UTF-8",
		"\ufeffCaf\xe9 x":                 "a.md: it is not UTF-8",
		"C\x00a\x00":                      "a.md: it is not UTF-8",
		"---\ntitle: Plans: all\n---\nHi": "a.md: its front matter is not valid YAML: [2:",
		strings.Repeat("a", maxFile+1):    "a.md must be a file of at most 1 MB",
		"":                                "holds no .md file",
	} {
		if _, err := write(t, map[string]string{"a.md": text}).List(t.Context()); !strings.Contains(fmt.Sprint(err), says) {
			t.Errorf("%.40q: got %v, want %q", text, err, says)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte("A\n==\n# B #\n\ntext"))
	f.Fuzz(func(t *testing.T, data []byte) {
		doc, err := parse("name", data)
		if err == nil && (doc.title == "" || strings.Contains(doc.title+doc.summary, "\n") || !utf8.ValidString(doc.body)) {
			t.Errorf("parsed as %q", doc)
		}
	})
}

func BenchmarkList(b *testing.B) {
	files := map[string]string{}
	for i := range 500 {
		files[fmt.Sprint(i, ".md")] = sample + strings.Repeat("More text.\n\n", 1000)
	}
	f := write(b, files)
	for b.Loop() {
		if _, err := f.List(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
}
