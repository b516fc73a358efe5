package main

import "github.com/spf13/cobra"

func (c *cli) serviceCommands() []*cobra.Command { return nil }
