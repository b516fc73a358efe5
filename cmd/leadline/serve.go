package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/leadline/leadline/internal/api"
	"github.com/leadline/leadline/internal/console"
	"github.com/leadline/leadline/internal/service"
)

func (c *cli) serviceCommands() []*cobra.Command {
	return []*cobra.Command{{
		Use:   "serve",
		Short: "Run the form webhooks, the API, the console, the workers and the schedule",
		Long:  "Run everything in one process, listening on LEADLINE_ADDR (default 127.0.0.1:8080). The log is JSON, on standard error.",
		Args:  cobra.NoArgs,
		RunE:  c.running(c.serve),
	}, {
		Use:   "worker",
		Short: "Run only the workers and the schedule",
		Long:  "Share the work of a service on PostgreSQL and Redis. If LEADLINE_ADDR is set, health and metrics are served there.",
		Args:  cobra.NoArgs,
		RunE:  c.running(c.work),
	}}
}

// running is working for a process that lasts, and so has metrics and a JSON log.
func (c *cli) running(run func(context.Context, service.Service, *api.Metrics) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		c.log = api.NewLog(c.stderr)
		return c.reading(func(ctx context.Context, s service.Service, _ []string) error {
			metrics := api.NewMetrics()
			if err := s.Wire(metrics.VendorCall); err != nil {
				return err
			}
			// Several machines take up a new file one by one, so that forms never go unanswered.
			if err := s.Agree(ctx); errors.Is(err, service.ErrOtherPipeline) && s.Env.Has("LEADLINE_DATABASE_URL") {
				c.log.Warn("other processes have different pipeline settings, and apply them until they restart")
			} else if err != nil {
				return err
			}
			c.log.Info("starting", "version", version(), "data", s.Store)
			err := run(ctx, s, metrics)
			if err == nil {
				c.log.Info("stopped")
			}
			return err
		})(cmd, args)
	}
}

func (c *cli) serve(ctx context.Context, s service.Service, metrics *api.Metrics) error {
	token, source, err := s.APIToken()
	if err != nil {
		return err
	}
	pages := console.New(s, token)
	handler, err := api.New(ctx, s, token, metrics).Handler(pages)
	if err != nil {
		return err
	}
	listener, err := c.listen(s, source)
	if err != nil {
		return err
	}
	if isTerminal(c.stderr) { // the link signs in whoever reads it, so it stays out of collected logs
		c.say("\nThe console, by a link that works once: http://%s%s\n", listener.Addr(), pages.SignInPath())
	}
	return c.workAndServe(ctx, s, listener, handler)
}

func (c *cli) work(ctx context.Context, s service.Service, metrics *api.Metrics) error {
	if !s.Env.Has("LEADLINE_ADDR") { // the default would let only one run on a machine
		return s.Work(ctx)
	}
	token, source, err := s.APIToken()
	if err != nil {
		return err
	}
	listener, err := c.listen(s, source)
	if err != nil {
		return err
	}
	return c.workAndServe(ctx, s, listener, api.New(ctx, s, token, metrics).Operations())
}

func (c *cli) listen(s service.Service, tokenSource string) (net.Listener, error) {
	listener, err := net.Listen("tcp", s.Env.Addr)
	if err != nil {
		return nil, fmt.Errorf("%w; LEADLINE_ADDR sets the address, as 127.0.0.1:8080", err)
	}
	c.log.Info("listening", "url", "http://"+listener.Addr().String(), "token_in", tokenSource)
	return listener, nil
}

// workAndServe returns when both have stopped. If one fails, so does the other.
func (c *cli) workAndServe(ctx context.Context, s service.Service, listener net.Listener, handler http.Handler) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.Work(ctx) })
	group.Go(func() error { return api.Serve(ctx, listener, handler, c.log) })
	return group.Wait()
}
