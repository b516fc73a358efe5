package e2e

import (
	"fmt"
	"maps"
	"testing"

	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/service"
)

func (s *site) undo(status int, batch int64, flags ...string) service.Undoing {
	s.t.Helper()
	stdout, _ := s.run(status, append([]string{"undo", fmt.Sprint(batch), "--json"}, flags...)...)
	return decode[service.Undoing](s.t, stdout)
}

// filled drops a record's cleared properties, which HubSpot does not tell from unset ones.
func filled(properties map[string]string) string {
	maps.DeleteFunc(properties, func(_, value string) bool { return value == "" })
	return fmt.Sprint(properties)
}

func TestUndoPutsOldValuesBackAndKeepsEdits(t *testing.T) {
	s := newSite(t, toHubSpot)
	s.hubspot.Edit("a@alder.example", map[string]string{"firstname": "Annie"})
	s.hubspot.Edit("gone@alder.example", nil)
	file := s.write("leads.csv", "email,first name,title\na@alder.example,Ann,Buyer\nnew@birch.example,Ned,\ngone@alder.example,,\n")
	s.enrich(0, file)
	s.hubspot.Edit("a@alder.example", map[string]string{"industry": "Fishing"})
	s.hubspot.Delete("gone@alder.example")
	writes := s.hubspot.Writes()

	plan := s.undo(0, 1, "--dry-run")
	equal(t, "writes of a dry run", s.hubspot.Writes(), writes)
	stdout, stderr := s.run(0, "undo", "1")
	contains(t, stderr, fmt.Sprint(plan.Values(), " values to put back"))
	contains(t, stdout, fmt.Sprint(plan.Values(), " values put back"), `industry stays "Fishing": edited since`, "new@birch.example", "1 deleted since")
	const want = "map[email:a@alder.example firstname:Annie industry:Fishing]"
	equal(t, "contact", filled(s.hubspot.Contact("a@alder.example")), want)
	equal(t, "the created contact", s.hubspot.Contact("new@birch.example")["firstname"], "Ned")

	equal(t, "values of a second undo", s.undo(0, 1, "--yes").Values(), 0)
	s.enrich(0, file)
	equal(t, "contact after another run", filled(s.hubspot.Contact("a@alder.example")), want)
}

func TestUndoLeavesALaterBatchAloneUntilThatIsUndone(t *testing.T) {
	s := newSite(t, toHubSpot+"cache: {facts: 1ms}")
	s.hubspot.Edit("a@alder.example", nil)
	file := s.write("leads.csv", "email\na@alder.example\n")
	for _, employees := range []int{40, 41} {
		s.apollo.Set("alder.example", alder(employees, "farming", "Spain"))
		s.enrich(0, file)
	}
	for _, step := range []struct {
		batch int64
		want  string
	}{{1, "41"}, {2, "40"}, {1, ""}} {
		s.undo(0, step.batch)
		equal(t, fmt.Sprint("headcount after undoing ", step.batch), s.hubspot.Contact("a@alder.example")["leadline_employees"], step.want)
	}
}

func TestUndoRepairsAMappingThatWasSinceRemoved(t *testing.T) {
	s := newSite(t, "destinations: {hubspot: {fields: {country: company.name}}}")
	s.hubspot.Edit("a@alder.example", nil)
	s.enrich(0, s.write("leads.csv", "email\na@alder.example\n"))
	s.configure("")
	contains(t, s.undo(3, 1).Stores[0].Problems[0], "no longer names it")
	s.configure(toHubSpot)
	s.undo(0, 1)
	equal(t, "contact", filled(s.hubspot.Contact("a@alder.example")), "map[email:a@alder.example]")
}

func TestUndoSurvivesFailuresAndLostReplies(t *testing.T) {
	s := newSite(t, toHubSpot)
	s.hubspot.Edit("p0@co0.example", nil)
	s.enrich(0, s.list(1, 1))
	planned := s.undo(0, 1, "--dry-run").Values()
	// The properties, a read, a write that fails, a read, a write whose reply is lost.
	s.hubspot.Script(fake.Reply{}, fake.Reply{}, fake.Reply{Status: 503, Body: "down"}, fake.Reply{}, fake.Reply{Lost: true})
	equal(t, "values", s.undo(0, 1, "--yes").Values(), planned)
	equal(t, "contact", filled(s.hubspot.Contact("p0@co0.example")), "map[email:p0@co0.example]")
}

func TestUndoCancelsWhatIsLeft(t *testing.T) {
	s := newSite(t, toHubSpot)
	s.apollo.Limit(10)
	s.enrich(3, s.list(30, 30))
	equal(t, "unfinished", s.undo(0, 1).Unfinished, 20)
	s.apollo.Limit(-1)
	s.run(0, "retry")
	equal(t, "contacts", s.hubspot.Count("contacts"), 10)
	s.run(1, "undo", "9")
	s.run(2, "undo", "last")
}
