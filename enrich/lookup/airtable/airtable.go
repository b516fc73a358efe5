// Package airtable reads a table as a shelf of documents.
// It follows https://airtable.com/developers/web/api/list-records.
package airtable

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/leadline/leadline/enrich/lookup"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/remote"
)

// Airtable's address, and its published limit for one base.
const (
	BaseURL   = "https://api.airtable.com/v0"
	PerSecond = 5
)

const (
	// maxPages, of 100 records each, keeps a wrong table from using up the month's calls.
	maxPages = 20
	// penalty is how long Airtable refuses calls after one too many.
	penalty = 30 * time.Second
)

// Settings are the keys of a lookup of this kind. Title, Summary and Content name fields.
type Settings struct {
	Base    string `yaml:"base"`
	Table   string `yaml:"table"`
	View    string `yaml:"view"`
	Title   string `yaml:"title"`
	Summary string `yaml:"summary"`
	Content string `yaml:"content"`
}

// Config adds to Settings what does not belong in a file.
type Config struct {
	Settings
	BaseURL string
	Token   string
	Gate    *remote.Gate
}

// Client is a lookup.Shelf.
type Client struct {
	settings Settings
	http     *remote.Client
}

// New returns a client.
func New(c Config) (*Client, error) {
	s := c.Settings
	if s.Base == "" || s.Table == "" {
		return nil, errors.New(`give its "base" and "table"`)
	}
	s.Title, s.Summary, s.Content = cmp.Or(s.Title, "Name"), cmp.Or(s.Summary, "Summary"), cmp.Or(s.Content, "Content")
	return &Client{settings: s, http: &remote.Client{
		Gate:     cmp.Or(c.Gate, remote.Gates{}.New("airtable", PerSecond)),
		BaseURL:  cmp.Or(c.BaseURL, BaseURL),
		Header:   http.Header{"Authorization": {"Bearer " + c.Token}},
		Secrets:  []string{c.Token},
		KeyHint:  "AIRTABLE_TOKEN, its access to the base, and the lookup's base and table",
		Classify: classify,
	}}, nil
}

// List implements lookup.Shelf.
func (c *Client) List(ctx context.Context) ([]lookup.Entry, error) {
	s := c.settings
	records, err := c.records(ctx, url.Values{"fields[]": {s.Title, s.Summary}})
	var entries []lookup.Entry
	for _, r := range records {
		if len(r.Fields) > 0 { // a new table starts with blank rows
			entries = append(entries, lookup.Entry{ID: r.ID, Title: r.text(s.Title), Summary: r.text(s.Summary)})
		}
	}
	return entries, err
}

// Fetch implements lookup.Shelf. It lists with a filter, because a get would take a call for each record and return every field.
func (c *Client) Fetch(ctx context.Context, ids []string) (map[string]lookup.Item, error) {
	s := c.settings
	formula := "OR(RECORD_ID()='" + strings.Join(ids, "',RECORD_ID()='") + "')"
	records, err := c.records(ctx, url.Values{"fields[]": {s.Title, s.Content}, "filterByFormula": {formula}})
	items := map[string]lookup.Item{}
	for _, r := range records {
		items[r.ID] = lookup.Item{Title: r.text(s.Title), Content: r.text(s.Content)}
	}
	return items, err
}

type record struct {
	ID     string                     `json:"id"`
	Fields map[string]json.RawMessage `json:"fields"`
}

// text returns a field, as JSON if it is a number or a list. Airtable leaves out an empty one.
func (r record) text(field string) (text string) {
	if json.Unmarshal(r.Fields[field], &text) != nil {
		return string(r.Fields[field])
	}
	return text
}

func (c *Client) records(ctx context.Context, query url.Values) (all []record, err error) {
	if c.settings.View != "" {
		query.Set("view", c.settings.View)
	}
	path := "/" + url.PathEscape(c.settings.Base) + "/" + url.PathEscape(c.settings.Table) + "?"
	for range maxPages {
		var page struct {
			Records []record `json:"records"`
			Offset  string   `json:"offset"`
		}
		if err := c.http.JSON(ctx, http.MethodGet, path+query.Encode(), nil, &page); err != nil {
			return nil, err
		}
		if all = append(all, page.Records...); page.Offset == "" {
			return all, nil
		}
		query.Set("offset", page.Offset)
	}
	return nil, fault.NeedsPerson("airtable", `the table %s has more than %d records; narrow it with a "view"`, c.settings.Table, len(all))
}

func classify(r *remote.Reply) error {
	says := func(code string) bool { return bytes.Contains(r.Body, []byte(code)) }
	switch {
	case r.Status == http.StatusTooManyRequests && says("BILLING_LIMIT"):
		return fault.NeedsPerson("airtable", "the Airtable workspace has used up its API calls for the month")
	case r.Status == http.StatusTooManyRequests:
		return fault.WaitUntil("airtable", r.RetryAt(penalty), "%w", r)
	case r.Status == http.StatusUnprocessableEntity && says("ITERATOR_NOT_AVAILABLE"):
		return fault.TryAgain("%w", r)
	case r.Status == http.StatusUnprocessableEntity:
		return fault.NeedsPerson("airtable", "%w; check the lookup's title, summary, content and view", r)
	}
	return nil
}
