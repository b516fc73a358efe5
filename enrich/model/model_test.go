package model_test

import (
	"errors"
	"fmt"
	"net/http"
	"testing"

	"github.com/leadline/leadline/enrich"
	"github.com/leadline/leadline/enrich/model"
	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/remote"
)

func newClient(t testing.TB, name string) (*model.Client, *fake.Model) {
	server := fake.NewModel()
	t.Cleanup(server.Close)
	return model.New(model.Config{Settings: model.Settings{Name: name, BaseURL: server.URL}, Key: fake.Key, Gate: remote.Gates{}.New("model", 0)}), server
}

func TestEmbedKeepsTheOrderOfItsTexts(t *testing.T) {
	client, server := newClient(t, model.DefaultEmbedder)
	vectors, cost, err := client.Embed(t.Context(), []string{"billing", "ghost"})
	if got := fmt.Sprint(vectors); got != "[[1 0] [0 1]]" || cost.InputTokens != 10 || cost.USD <= 0 || err != nil {
		t.Errorf("got %s for %+v, error %v", got, cost, err)
	}
	server.Script(fake.Reply{Status: http.StatusOK, Body: fake.Object{"data": []fake.Object{{"index": 0, "embedding": []int{1}}, {"index": 7}}}})
	if _, cost, err := client.Embed(t.Context(), []string{"a", "b"}); !errors.Is(err, enrich.ErrBadReply) || cost.Calls != 1 {
		t.Errorf("a missing vector gave %+v, error %v", cost, err)
	}
}

func BenchmarkComplete(b *testing.B) {
	client, _ := newClient(b, model.DefaultName)
	prompt := enrich.Prompt{
		Instructions: "Summarise.", Data: `{"name":"Alder"}`,
		Schema: []byte(`{"type":"object","additionalProperties":false,"required":["summary"],"properties":{"summary":{"type":"string"}}}`),
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, _, err := client.Complete(b.Context(), prompt); err != nil {
			b.Fatal(err)
		}
	}
}
