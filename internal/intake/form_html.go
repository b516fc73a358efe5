package intake

import (
	"bytes"
	"errors"
	"maps"
	"mime"
	"mime/multipart"
	"net/url"
	"slices"
	"strings"
)

// readHTML takes what a browser posts, and the JSON that a page's script may send instead.
func readHTML(p Post) (f filled, err error) {
	if bytes.HasPrefix(bytes.TrimSpace(p.Body), []byte("{")) {
		return fromJSON(readPlain)(p)
	}
	values, err := formValues(p)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		question := ""
		for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '[' || r == ']' }) {
			question = under(question, part)
		}
		// Ticked boxes share a name.
		given := slices.DeleteFunc(values[name], func(value string) bool { return value == "" })
		f.add(question, "", strings.Join(slices.Compact(given), ", "))
	}
	return f, err
}

// formValues decodes either encoding of a form. Attached files are left out.
func formValues(p Post) (url.Values, error) {
	mediaType, params, _ := mime.ParseMediaType(p.Header.Get("Content-Type"))
	if mediaType != "multipart/form-data" {
		values, err := url.ParseQuery(string(p.Body))
		if err != nil {
			return values, errors.New("the body is not a URL-encoded form")
		}
		return values, nil
	}
	form, err := multipart.NewReader(bytes.NewReader(p.Body), params["boundary"]).ReadForm(MaxPostBytes)
	if err != nil {
		return nil, errors.New("the body is not a multipart form")
	}
	return form.Value, form.RemoveAll()
}
