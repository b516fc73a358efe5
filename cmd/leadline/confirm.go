package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"
)

var errDeclined = errors.New("stopped at your wish; nothing was spent or changed")

// attended reports whether a person can see a question and answer it.
func (c *cli) attended() bool { return isTerminal(c.stdin) && isTerminal(c.stderr) }

// confirm returns errDeclined for anything but a yes.
func (c *cli) confirm(ctx context.Context, question string) error {
	fmt.Fprintf(c.stderr, "%s [y/N] ", question)
	// A read cannot be cancelled, and Ctrl-C must not wait for Enter.
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(c.stdin).ReadString('\n') // the end of input is a no
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return nil
		}
	case <-ctx.Done():
	}
	return errDeclined
}
