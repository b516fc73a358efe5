package lookup_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/leadline/leadline/enrich/lookup"
	"github.com/leadline/leadline/internal/fake"
)

func TestAskOffersOneToolAndAnswersFromItsResult(t *testing.T) {
	b := newRig(t, fake.Key)
	b.small.Script(fake.Completion(`{"q1":[2]}`, "stop"), fake.Completion(`{"q1":[7],"q2":[7]}`, "stop"))
	b.large.Script(fake.ToolCall("playbook", `{"questions":["price","discount"]}`))
	reply, err := b.ask()
	want(t, "error", err, nil)
	want(t, "lookup", reply.Lookup, "playbook")
	want(t, "steps", steps(reply), "route 1;ask 1;pick 1;answer 1;")
	last := b.large.Prompts()[0]
	want(t, "the picked chapter, once, and no other", strings.Count(last, "Body of chapter 7."), 250)
	want(t, "all bodies", strings.Count(last, "Body of"), 250)
	wantIn(t, last, "Summary of", false)
}

func TestAskNeverAnswersFromNothing(t *testing.T) {
	for arguments, c := range map[string]struct{ answer, err string }{
		`{"questions":["ghost"]}`:   {lookup.DoNotKnow, "<nil>"},
		`{"questions":["invalid"]}`: {lookup.DoNotKnow, "linkup answered 400"},
		`{"questions":[]}`:          {"", "no usable questions"},
		`{"quest`:                   {"", "no usable questions"},
		"":                          {"", "did not call the tool"},
	} {
		b := newRig(t, fake.Key)
		b.lookups = lookup.Set{"web": b.lookups["web"]}
		move := fake.ToolCall("web", arguments)
		if arguments == "" {
			move = fake.Completion("It costs $5.", "stop")
		}
		b.large.Script(move, move)
		reply, err := b.ask()
		want(t, arguments, reply.Answer, c.answer)
		wantIn(t, fmt.Sprint(err), c.err, true)
		wantIn(t, steps(reply), "ask ", true)
		wantIn(t, steps(reply), "answer", false)
		want(t, "the model's mistake is not the caller's", errors.Is(err, lookup.ErrBadQuestions), false)
	}
}

func (b *rig) ask() (lookup.Reply, error) {
	return lookup.Asker{Lookups: b.lookups, Picker: b.picker, Writer: b.writer}.Ask(b.t.Context(), b.cache, "What does it cost?")
}

func steps(reply lookup.Reply) (all string) {
	for _, s := range reply.Steps {
		all += fmt.Sprint(s.Step, " ", s.Calls, ";")
	}
	return all
}
