// Package folder reads a folder of Markdown files as a shelf of documents.
package folder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/leadline/leadline/enrich/lookup"
)

const maxFile = 1 << 20

// Folder is the path of a lookup.Shelf. Its subfolders count, and hidden files do not.
type Folder string

// List implements lookup.Shelf.
func (f Folder) List(context.Context) (entries []lookup.Entry, err error) {
	err = fs.WalkDir(os.DirFS(string(f)), ".", func(name string, d fs.DirEntry, err error) error {
		hidden := name != "." && strings.HasPrefix(path.Base(name), ".")
		switch {
		case err != nil:
			return fmt.Errorf("read %s: %w", filepath.Join(string(f), name), errors.Unwrap(err))
		case hidden && d.IsDir():
			return fs.SkipDir
		case hidden || d.IsDir() || !slices.Contains([]string{".md", ".markdown"}, strings.ToLower(path.Ext(name))):
			return nil
		}
		doc, err := f.read(name)
		if doc.body != "" {
			entries = append(entries, lookup.Entry{ID: name, Title: doc.title, Summary: doc.summary})
		}
		return err
	})
	if err == nil && len(entries) == 0 {
		err = fmt.Errorf("%s holds no .md file with text in it", f)
	}
	return entries, err
}

// Fetch implements lookup.Shelf.
func (f Folder) Fetch(_ context.Context, ids []string) (map[string]lookup.Item, error) {
	items := map[string]lookup.Item{}
	for _, name := range ids {
		switch doc, err := f.read(name); {
		case err == nil:
			items[name] = lookup.Item{Title: doc.title, Content: doc.body}
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		}
	}
	return items, nil
}

func (f Folder) read(name string) (document, error) {
	file := filepath.Join(string(f), name)
	info, err := os.Stat(file)
	if err != nil {
		return document{}, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFile {
		return document{}, fmt.Errorf("%s must be a file of at most %d MB", file, maxFile>>20)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return document{}, err
	}
	doc, err := parse(strings.TrimSuffix(path.Base(name), path.Ext(name)), data)
	if err != nil {
		return document{}, fmt.Errorf("%s: %w", file, err)
	}
	return doc, nil
}
