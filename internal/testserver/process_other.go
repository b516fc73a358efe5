//go:build !unix

package testserver

import (
	"os"
	"os/exec"
)

func unprivileged(*exec.Cmd, string) error { return nil }

func quitNow(p *os.Process) error { return p.Kill() }
