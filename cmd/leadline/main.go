// Command leadline enriches, scores and delivers sales leads.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/leadline/leadline/internal/app"
	"github.com/leadline/leadline/internal/service"
)

// Exit statuses, on which scripts rely.
const (
	exitError       = 1
	exitUsage       = 2
	exitUnfinished  = 3
	exitInterrupted = 130
)

// errUnfinished ends a command whose report has already said which leads wait or failed.
var errUnfinished = errors.New("some leads are unfinished")

// usageError is a mistake in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// cli is what every command shares.
type cli struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	environ        []string
	config         string
	log            *slog.Logger
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	c := &cli{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, environ: os.Environ()}
	os.Exit(c.run(ctx, os.Args[1:]))
}

func (c *cli) run(ctx context.Context, args []string) int {
	c.log = slog.New(slog.NewTextHandler(c.stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	root := c.root()
	parsed := false
	root.PersistentPreRun = func(*cobra.Command, []string) { parsed = true }
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errUnfinished):
		return exitUnfinished
	case ctx.Err() != nil:
		c.say("Stopped. Nothing is lost: the same command goes on from here.")
		return exitInterrupted
	case misused || !parsed:
		c.say("leadline: %v\nTry: %s --help", err, cmd.CommandPath())
		return exitUsage
	}
	c.say("leadline: %v", err)
	return exitError
}

func (c *cli) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "leadline",
		Short:         "Enrich, score and deliver sales leads",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(c.stdout)
	root.SetErr(c.stderr)
	root.PersistentFlags().StringVar(&c.config, "config", "", "pipeline `file` (default: LEADLINE_CONFIG, or leadline.yaml if present)")
	root.AddCommand(
		c.enrichCommand(),
		c.initCommand(),
		c.checkCommand(),
		c.statusCommand(),
		c.showCommand(),
		c.exportCommand(),
		c.retryCommand(),
		c.refreshCommand(),
		c.rescoreCommand(),
		c.lookupCommand(),
		c.askCommand(),
		c.versionCommand(),
	)
	root.AddCommand(c.serviceCommands()...)
	root.AddCommand(c.controlCommands()...)
	return root
}

// action is the body of a command.
type action func(ctx context.Context, s service.Service, args []string) error

// reading runs an action that needs only the ledger, and so no keys.
func (c *cli) reading(run action) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		a, err := app.Open(cmd.Context(), c.environ, c.config, c.log)
		if err != nil {
			return err
		}
		return errors.Join(run(cmd.Context(), service.Service{App: a}, args), a.Close())
	}
}

// wired runs an action that needs the pipeline and the vendors.
func (c *cli) wired(run action) func(*cobra.Command, []string) error {
	return c.reading(func(ctx context.Context, s service.Service, args []string) error {
		if err := s.Wire(nil); err != nil {
			return err
		}
		return run(ctx, s, args)
	})
}

// working runs an action that needs the pipeline, and the same one as any running service.
func (c *cli) working(run action) func(*cobra.Command, []string) error {
	return c.wired(func(ctx context.Context, s service.Service, args []string) error {
		// Never touched, this costs no memory itself, but has the collector run far less often on our
		// small heap. Unlike a higher GOGC, it adds as few megabytes to a huge file as to a small one.
		defer runtime.KeepAlive(make([]byte, 20<<20))
		if err := s.Agree(ctx); err != nil {
			return err
		}
		return run(ctx, s, args)
	})
}
