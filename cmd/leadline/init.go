package main

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/leadline/leadline/internal/app"
)

//go:embed starter.yaml
var starter []byte

func (c *cli) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Write a commented pipeline file",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			env, err := app.ReadEnv(c.environ)
			if err != nil {
				return err
			}
			path := cmp.Or(c.config, env.Config, app.DefaultConfig)
			f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
			if errors.Is(err, fs.ErrExist) {
				return fmt.Errorf("%s exists already, and was left as it is", path)
			} else if err != nil {
				return err
			}
			_, err = f.Write(starter)
			if err = errors.Join(err, f.Close()); err == nil {
				c.say("Wrote %s. Edit it, put your keys in .env, then run: leadline check", path)
			}
			return err
		},
	}
}
