// Package testserver starts real Redis and PostgreSQL servers for tests, each on a loopback port of its own.
package testserver

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
)

// Server is a server process that a test can stop and start.
type Server struct {
	URL string

	t       testing.TB
	command func() *exec.Cmd
	ready   func(context.Context) error
	// quit ends the server at once, as a crash would.
	quit    func(*os.Process) error
	running *exec.Cmd
}

// Redis starts a server that stores nothing, and returns its URL.
func Redis(t testing.TB) string { return StartRedis(t).URL }

// Postgres starts a server with an empty database, and returns its URL.
func Postgres(t testing.TB) string { return StartPostgres(t).URL }

// StartRedis is Redis for a test that interrupts the server.
func StartRedis(t testing.TB) *Server {
	t.Helper()
	logging.Disable()
	program, port := find(t, "redis-server"), freePort(t)
	s := &Server{URL: "redis://127.0.0.1:" + port, t: t, quit: (*os.Process).Kill}
	s.command = func() *exec.Cmd { return exec.Command(program, "--bind", "127.0.0.1", "--port", port, "--save", "") }
	s.ready = func(ctx context.Context) error {
		client := redis.NewClient(&redis.Options{Addr: "127.0.0.1:" + port, MaxRetries: -1})
		defer client.Close()
		return client.Ping(ctx).Err()
	}
	t.Cleanup(s.Stop)
	s.Start()
	return s
}

// StartPostgres is Postgres for a test that interrupts the server.
func StartPostgres(t testing.TB) *Server {
	t.Helper()
	port := freePort(t)
	dir, err := os.MkdirTemp("", "leadline-postgres")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	command := func(program string, args ...string) *exec.Cmd {
		cmd := exec.Command(find(t, program), append(args, "-D", dir)...)
		cmd.Dir = dir
		if err := unprivileged(cmd, dir); err != nil {
			t.Fatal(err)
		}
		return cmd
	}
	if out, err := command("initdb", "--username=leadline", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync").CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, out)
	}
	s := &Server{URL: "postgres://leadline@127.0.0.1:" + port + "/postgres?sslmode=disable", t: t, quit: quitNow}
	s.command = func() *exec.Cmd { return command("postgres", "-h", "127.0.0.1", "-p", port, "-k", dir) }
	s.ready = func(ctx context.Context) error {
		conn, err := pgx.Connect(ctx, s.URL)
		if err != nil {
			return err
		}
		return conn.Close(ctx)
	}
	t.Cleanup(s.Stop)
	s.Start()
	return s
}

// Start runs the server and waits until it answers.
func (s *Server) Start() {
	s.t.Helper()
	s.running = s.command()
	if err := s.running.Start(); err != nil {
		s.t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	for tick := time.Tick(20 * time.Millisecond); ; <-tick {
		if err := s.ready(ctx); err == nil {
			return
		} else if ctx.Err() != nil {
			s.t.Fatalf("%s did not start: %v", s.running.Path, err)
		}
	}
}

// Stop ends the server without a clean shutdown.
func (s *Server) Stop() {
	if s.running != nil {
		_ = s.quit(s.running.Process)
		_ = s.running.Wait()
		s.running = nil
	}
}

// find skips the test when a program is missing, except in CI.
func find(t testing.TB, program string) string {
	t.Helper()
	if path, err := exec.LookPath(program); err == nil {
		return path
	}
	if paths, _ := filepath.Glob("/usr/lib/postgresql/*/bin/" + program); len(paths) > 0 {
		return paths[len(paths)-1]
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed", program)
	}
	t.Skipf("%s is not installed", program)
	return ""
}

func freePort(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}
