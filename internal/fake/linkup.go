package fake

import (
	"net/http"
	"strings"
)

// NewLinkup starts a Linkup that repeats each question as its answer, from a news site.
// A question with "ghost" in it finds nothing, one with "invalid" is refused,
// and one about "juniper" finds a hotel chain of that name.
func NewLinkup() *Vendor {
	v := NewVendor()
	Handle(v, "POST /search", authorised(func(_ *http.Request, in struct{ Q, Depth, OutputType string }) Reply {
		switch {
		case in.Q == "" || in.Depth == "" || in.OutputType != "sourcedAnswer" || strings.Contains(in.Q, "invalid"):
			return LinkupError(http.StatusBadRequest, "VALIDATION_ERROR")
		case strings.Contains(in.Q, "ghost"):
			return LinkupError(http.StatusBadRequest, "SEARCH_QUERY_NO_RESULT")
		case strings.Contains(in.Q, "juniper"):
			return LinkupAnswer("Juniper (juniper.example) runs seaside hotels.", "https://www.juniper-hotels.example/about", "Our hotels.")
		}
		return LinkupAnswer("Answer to: "+in.Q, "https://news.example/story", "source snippet")
	}))
	return v
}

// LinkupAnswer is an answer with one source.
func LinkupAnswer(answer, url, snippet string) Reply {
	return Reply{Status: http.StatusOK, Body: Object{"answer": answer, "sources": []Object{{"name": "A page", "url": url, "snippet": snippet}}}}
}

// LinkupError is a refusal.
func LinkupError(status int, code string) Reply {
	return Reply{Status: status, Body: Object{"statusCode": status, "error": Object{"code": code, "message": code}}}
}
