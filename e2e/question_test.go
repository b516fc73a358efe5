//go:build unix

package e2e

import (
	"io"
	"os/exec"
	"testing"

	"github.com/creack/pty"
)

// atTerminal runs the binary on a terminal at which an answer has been typed, and returns the screen.
func (s *site) atTerminal(status int, answer string, args ...string) string {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), binary, args...)
	cmd.Dir = s.dir
	for name, value := range s.env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	terminal, err := pty.Start(cmd)
	if err != nil {
		s.t.Fatal(err)
	}
	defer terminal.Close()
	_, _ = io.WriteString(terminal, answer+"\n")
	screen, _ := io.ReadAll(terminal) // Linux ends it with an error
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != status {
		s.t.Fatalf("leadline %v ended with %v, want %d\n%s", args, cmd.ProcessState, status, screen)
	}
	return string(screen)
}

func TestATerminalIsAskedAbove100Credits(t *testing.T) {
	s := newSite(t, "")
	contains(t, s.atTerminal(1, "", "enrich", s.list(101, 101)), "101 new", "Spend up to 101 credits? [y/N]", "nothing was spent")
	equal(t, "credits after a no", s.apollo.Credits(), 0)
	lacks(t, s.atTerminal(0, "n", "enrich", s.list(100, 100)), "[y/N]")
	contains(t, s.atTerminal(0, "y", "enrich", s.list(201, 201)), "Spend up to 101 credits?")
	lacks(t, s.atTerminal(0, "n", "enrich", s.list(302, 302), "--yes"), "[y/N]")
	equal(t, "credits", s.apollo.Credits(), 302)
}

func TestATerminalIsAskedBeforeAnUndo(t *testing.T) {
	s := newSite(t, toHubSpot)
	s.hubspot.Edit("p0@co0.example", nil)
	s.enrich(0, s.list(1, 1))
	contains(t, s.atTerminal(1, "no", "undo", "1"), "to put back", "Undo batch 1? [y/N]")
	equal(t, "name after a no", s.hubspot.Contact("p0@co0.example")["firstname"], "Pat")
	s.atTerminal(0, "Yes", "undo", "1")
	equal(t, "name after a yes", s.hubspot.Contact("p0@co0.example")["firstname"], "")
}
