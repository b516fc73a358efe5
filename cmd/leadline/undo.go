package main

import "github.com/spf13/cobra"

func (c *cli) controlCommands() []*cobra.Command { return nil }
