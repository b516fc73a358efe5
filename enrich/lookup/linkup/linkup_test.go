package linkup_test

import (
	"net/http"
	"testing"

	"github.com/leadline/leadline/enrich/lookup"
	"github.com/leadline/leadline/enrich/lookup/linkup"
	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/remote"
)

func TestAnAnswerIsKeptOnlyWhenItIsTiedToTheCompany(t *testing.T) {
	const news = "https://news.example/story"
	blended := fake.Reply{Status: http.StatusOK, Body: fake.Object{"answer": "Hotels and routers.", "sources": []fake.Object{
		{"url": "https://juniper.example/"}, {"url": "https://juniper-hotels.example/"},
	}}}
	server := fake.NewLinkup()
	defer server.Close()
	client, err := linkup.New(linkup.Config{BaseURL: server.URL, Key: fake.Key, Gate: remote.Gates{}.New("linkup", 0)})
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		about string
		reply fake.Reply
		kept  bool
	}{
		"its own site":                 {"juniper.example", fake.LinkupAnswer("It grew.", "https://blog.Juniper.example/a", ""), true},
		"news that names the site":     {"juniper.example", fake.LinkupAnswer("It grew.", news, "See www.juniper.example."), true},
		"a short name inside a word":   {"ws.example", fake.LinkupAnswer("It grew (ws.example).", news, ""), true},
		"a question about nobody":      {"", fake.LinkupAnswer("Freight grew.", news, ""), true},
		"news about any Juniper":       {"juniper.example", fake.LinkupAnswer("Juniper grew.", news, "Juniper grew."), false},
		"a namesake's site":            {"juniper.example", fake.LinkupAnswer("juniper.example runs hotels.", "https://juniper-hotels.example", ""), false},
		"a short name's namesake":      {"ws.example", fake.LinkupAnswer("ws.example runs hotels.", "https://ws-hotels.example", ""), false},
		"a namesake in the answer":     {"juniper.example", fake.LinkupAnswer("See juniperhotels.example.", news, "juniper.example"), false},
		"the domain inside another":    {"juniper.example", fake.LinkupAnswer("It grew.", "https://juniper.example.other.example/juniper.example", ""), false},
		"both companies in one answer": {"juniper.example", blended, false},
		"an answer without sources":    {"", fake.Reply{Status: http.StatusOK, Body: `{"answer":"I found nothing.","sources":[]}`}, false},
	} {
		server.Script(c.reply)
		q := lookup.Question{Text: "What is new?", About: c.about}
		found, cost, err := client.Search(t.Context(), []lookup.Question{q})
		if err != nil || (len(found[q]) > 0) != c.kept || cost.USD != 0.006 {
			t.Errorf("%s: got %v for $%v, error %v; want kept to be %v", name, found[q], cost.USD, err, c.kept)
		}
	}
}
