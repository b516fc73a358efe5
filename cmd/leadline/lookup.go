package main

import "github.com/spf13/cobra"

func (c *cli) researchCommands() []*cobra.Command { return nil }
