// Command research answers one question over a catalogue in three ways, and
// reports what reaches the large model. Both models are scripted, so it
// measures traffic and says nothing about the quality of an answer.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/leadline/leadline/enrich/lookup/airtable"
	"github.com/leadline/leadline/enrich/model"
	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/remote"
)

func main() {
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(out, "One question over %d chapters. The models are scripted; bytes are request bodies.\n\n", fake.Chapters)
	fmt.Fprintln(out, "Way\tLarge calls\tBytes to large\tChapters read\tSmall calls\tBytes to small")
	for _, w := range ways() {
		large, small, err := measure(context.Background(), w)
		if err != nil {
			log.Fatalf("%s: %v", w.name, err)
		}
		fmt.Fprintf(out, "%s\t%d\t%d\t%d\t%d\t%d\n", w.name, len(large), large.bytes(), large.chapters(), len(small), small.bytes())
	}
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}

// measure runs one way with the real clients, against servers of its own.
func measure(ctx context.Context, w way) (large, small traffic, err error) {
	table := fake.NewAirtable()
	defer table.Close()
	shelf, err := airtable.New(airtable.Config{
		Settings: airtable.Settings{Base: "appExample", Table: "Play book"},
		BaseURL:  table.URL, Token: fake.Key, Gate: remote.Gates{}.New("airtable", 0),
	})
	if err != nil {
		return nil, nil, err
	}
	writer, stopWriter := scripted(model.DefaultWriter, w.large, &large)
	picker, stopPicker := scripted(model.DefaultName, w.small, &small)
	err = w.answer(ctx, kit{shelf, writer, picker})
	stopWriter()
	stopPicker()
	return large, small, err
}

// scripted starts a model that gives the replies in order, and notes each request.
func scripted(name string, replies []fake.Reply, seen *traffic) (client *model.Client, stop func()) {
	v := fake.NewVendor()
	fake.Handle(v, "POST /chat/completions", func(_ *http.Request, body json.RawMessage) fake.Reply {
		if *seen = append(*seen, string(body)); len(*seen) > len(replies) {
			return fake.Reply{Status: http.StatusBadRequest, Body: "The script has ended."}
		}
		return replies[len(*seen)-1]
	})
	return model.New(model.Config{Settings: model.Settings{Name: name, BaseURL: v.URL}}), v.Close
}

// traffic holds the body of each request to a model.
type traffic []string

func (t traffic) bytes() int { return len(strings.Join(t, "")) }

// chapters counts the chapters whose content was sent.
func (t traffic) chapters() (count int) {
	for n := 1; n <= fake.Chapters; n++ {
		if strings.Contains(strings.Join(t, ""), fmt.Sprintf("Body of chapter %d.", n)) {
			count++
		}
	}
	return count
}
