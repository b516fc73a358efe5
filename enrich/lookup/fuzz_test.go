package lookup

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/leadline/leadline/lead"
)

func FuzzPicksComeFromTheList(f *testing.F) {
	for _, seed := range []string{`{"q1":[1,2]}`, `{"q1":[0,-1,5,4,4,3,2,1]}`, `{"q1":null}`, `[1]`} {
		f.Add(seed)
	}
	c := choice{entries: []Entry{{ID: "a"}, {ID: "b"}, {ID: "c"}, {ID: "d"}}, questions: []Question{{Text: "?"}}, most: maxPicks}
	f.Fuzz(func(t *testing.T, reply string) {
		picked, err := c.read(reply)
		if err != nil {
			return
		}
		ids := slices.Sorted(slices.Values(picked[0]))
		if len(ids) > maxPicks || len(slices.Compact(ids)) != len(picked[0]) || strings.Trim(strings.Join(ids, ""), "abcd") != "" {
			t.Errorf("picked %q", picked)
		}
	})
}

func FuzzTemplate(f *testing.F) {
	f.Add("Is $5 much for ${lead.message}?", "${company.name}")
	f.Add("${lead.message}${lead.message}", strings.Repeat("é", 3000))
	f.Add("${}{", "")
	f.Fuzz(func(t *testing.T, source, message string) {
		parsed, err := parseTemplate(source)
		if err != nil {
			return
		}
		question := parsed.render(&lead.Record{Lead: lead.Lead{Message: message}, Company: lead.Company{Name: "\x00name"}})
		if utf8.RuneCountInString(question) > MaxQuestionLength {
			t.Errorf("the question is too long: %q", question)
		}
		if strings.Contains(question, "\x00name") && !strings.Contains(source, "name") && !strings.Contains(message, "\x00") {
			t.Errorf("the message was read as a template: %q", question)
		}
	})
}
