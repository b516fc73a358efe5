package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/leadline/leadline/internal/service"
)

// outputFormat checks an output path before any work is done for it. "-" is CSV on standard output.
func outputFormat(path string) (service.Format, error) {
	if path == "-" {
		return service.CSV, nil
	}
	format, err := service.ParseFormat(filepath.Ext(path))
	if err != nil {
		return "", usagef("--out %s: %w", path, err)
	}
	return format, checkWritable(path)
}

func checkWritable(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("cannot write %s: it is a folder", path)
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".leadline-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// writeFile replaces path only once the new content is whole.
func (c *cli) writeFile(path string, write func(io.Writer) error) error {
	if path == "-" {
		return write(c.stdout)
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		// A device, pipe or link is written through, never replaced.
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
		if err != nil {
			return err
		}
		return errors.Join(write(f), f.Close())
	}
	f, err := os.CreateTemp(filepath.Dir(path), ".leadline-*")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	if err := errors.Join(write(f), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}

func sameFile(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return filepath.Clean(a) == filepath.Clean(b) && a != "-" || errA == nil && errB == nil && os.SameFile(x, y)
}
