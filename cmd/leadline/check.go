package main

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/leadline/leadline/internal/service"
)

func (c *cli) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check",
		Short: "Verify the pipeline file, the keys and each destination, without spending or writing",
		Args:  cobra.NoArgs,
		RunE: c.reading(func(ctx context.Context, s service.Service, _ []string) error {
			settings := service.Finding{Name: cmp.Or(s.Config.Path, "default settings"), Err: s.Wire(nil)}
			if settings.Err == nil {
				c.introduce(s)
			}
			p, problems := newPage(c.stdout), 0
			for _, f := range append([]service.Finding{settings}, s.Check(ctx)...) {
				if f.Err == nil {
					p.line("ok\t%s", f.Name)
				} else {
					for problem := range strings.SplitSeq(f.Err.Error(), "\n") {
						problems++
						p.line("PROBLEM\t%s: %s", f.Name, problem)
					}
				}
				for _, advice := range f.Advice {
					p.line("note\t%s: %s", f.Name, advice)
				}
			}
			if err := p.Flush(); err != nil || problems == 0 {
				return err
			}
			return errors.New("found " + count(problems, "problem"))
		}),
	}
}
