package intake

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/leadline/leadline/lead"
)

const (
	maxQuestion = 200
	maxDepth    = 6
)

type answer struct {
	question, text string
	// alias is another name for the question, such as its type. It counts when the wording names no field.
	alias string
}

// answers are in the form's order.
type answers []answer

var (
	// wrappers are the names of containers that say nothing about what they hold.
	wrappers = words("data payload fields field form_fields form properties attributes values answers extra")
	// confidential marks the fields of a page that are no answers and must not be stored.
	confidential = split("password, passwd, captcha, turnstile, csrf, _token, _nonce, wpnonce")
)

// add stops one past the limit, which is enough to refuse the submission.
func (all *answers) add(question, alias, text string) {
	if len(*all) > maxAnswers {
		return
	}
	// A question in words, such as how they manage passwords, is no such field.
	name := strings.ToLower(question)
	if !strings.Contains(name, " ") && slices.ContainsFunc(confidential, func(c string) bool { return strings.Contains(name, c) }) {
		return
	}
	*all = append(*all, answer{question: lead.Clip(clean(question), maxQuestion), text: clean(text), alias: lead.Clip(alias, maxQuestion)})
}

// addValue adds one answer, whatever its JSON type, or two for a name that comes in parts.
func (all *answers) addValue(question, alias string, value gjson.Result) {
	if value.IsObject() {
		first, last := either(value, "first", "firstName"), either(value, "last", "lastName")
		if first.Type == gjson.String && !mentionsOthers(question) {
			all.add("First name", "", first.String())
			all.add("Last name", "", last.String())
			return
		}
	}
	all.add(question, alias, plain(value, 0))
}

// addObject adds each value under its key, and those of inner objects under their path.
func (all *answers) addObject(path string, object gjson.Result, depth int) {
	object.ForEach(func(key, value gjson.Result) bool {
		question := under(path, key.String())
		if value.IsObject() && depth < maxDepth && !value.Get("first").Exists() {
			all.addObject(question, value, depth+1)
		} else {
			all.addValue(question, "", value)
		}
		return len(*all) <= maxAnswers
	})
}

func (all answers) String() string {
	var b strings.Builder
	for _, a := range all {
		b.WriteString(a.question + ": " + a.text + "\n")
	}
	return b.String()
}

// under names a key inside a container.
func under(path, key string) string {
	if path == "" || wrappers[strings.ToLower(path)] {
		return key
	}
	return strings.TrimSpace(lead.Clip(path, maxQuestion) + " " + key)
}

// plain returns a value as a person would write it. Numbers keep their digits.
func plain(value gjson.Result, depth int) string {
	switch {
	case value.Type == gjson.Number, value.Type == gjson.JSON && depth == maxDepth:
		return value.Raw
	case value.Type != gjson.JSON:
		return value.String()
	}
	var parts []string
	value.ForEach(func(_, inner gjson.Result) bool {
		if text := plain(inner, depth+1); text != "" {
			parts = append(parts, text)
		}
		return true
	})
	if value.IsArray() {
		return strings.Join(parts, ", ")
	}
	return strings.Join(parts, " ")
}

// either returns the value at the first path that has one.
func either(object gjson.Result, paths ...string) (value gjson.Result) {
	for _, path := range paths {
		if value = object.Get(path); value.Type != gjson.Null {
			break
		}
	}
	return value
}
