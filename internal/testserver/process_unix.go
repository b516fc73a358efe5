//go:build unix

package testserver

import (
	"os"
	"os/exec"
	"syscall"
)

// unprivileged has cmd run as nobody when the test runs as root, which PostgreSQL refuses.
func unprivileged(cmd *exec.Cmd, dir string) error {
	const nobody = 65534
	if os.Geteuid() != 0 {
		return nil
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	return os.Chown(dir, nobody, nobody)
}

// quitNow is PostgreSQL's immediate shutdown, which takes its children along.
func quitNow(p *os.Process) error { return p.Signal(syscall.SIGQUIT) }
