// Package sheets keeps one row per person in a tab of a Google spreadsheet.
// It follows https://developers.google.com/workspace/sheets/api/reference/rest.
package sheets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/lead"
)

// Google's address, its quota for reads and again for writes, and the rows that fit the request size that it advises.
const (
	BaseURL   = "https://sheets.googleapis.com"
	PerSecond = 1
	// Linger is how long a list's rows wait for more, since each delivery reads the sheet anew.
	Linger    = 10 * time.Second
	BatchSize = 1000
)

const defaultTab = "Leads"

// Settings are the "sheets" destination of a pipeline file.
type Settings struct {
	crm.Settings `yaml:",inline"`

	// Spreadsheet is its id, or its address as a browser shows it.
	Spreadsheet string `yaml:"spreadsheet"`
	Tab         string `yaml:"tab"`
}

// Config adds to Settings what does not belong in a file.
type Config struct {
	Settings
	BaseURL string
	Account Account
	Gate    *remote.Gate
	Journal crm.Journal
}

// Client is a crm.Keeper. Calls of Deliver must take turns, across all processes.
type Client struct {
	tab  *tab
	sync *crm.Sync
}

var spreadsheetID = regexp.MustCompile(`^(?:.*/spreadsheets/(?:u/\d+/)?d/)?([\w-]+)(?:[/?#].*)?$`)

// New checks the settings and returns a client.
func New(c Config) (*Client, error) {
	columns, err := newColumns(c.Fields)
	id := spreadsheetID.FindStringSubmatch(strings.TrimSpace(c.Spreadsheet))
	if id == nil {
		err = errors.Join(err, errors.New(`set "spreadsheet" to the spreadsheet's address or id`))
	}
	if err != nil {
		return nil, err
	}
	t := &tab{api: newAPI(c, id[1], cmp.Or(c.Tab, defaultTab)), columns: columns}
	return &Client{tab: t, sync: &crm.Sync{Name: "sheets/rows", Store: t, Journal: c.Journal}}, nil
}

// Deliver implements crm.Destination.
func (c *Client) Deliver(ctx context.Context, deliveries []crm.Delivery) []error {
	return crm.Errors(c.sync.Deliver(ctx, deliveries))
}

// Check implements crm.Destination.
func (c *Client) Check(ctx context.Context) (advice []string, err error) {
	_, exists, err := c.tab.api.properties(ctx)
	if err != nil {
		return nil, err
	}
	l, err := c.tab.survey(ctx)
	if !exists {
		advice = append(advice, fmt.Sprintf("the first delivery adds the tab %q", c.tab.api.title))
	} else if err == nil && len(l.missing) > 0 {
		advice = append(advice, "the first delivery adds these columns: "+strings.Join(l.missing, ", "))
	}
	return advice, errors.Join(err, c.tab.api.mayEdit(ctx))
}

// Facts implements crm.Destination.
func (c *Client) Facts() []lead.Fact { return c.tab.columns.mapping.CustomFacts() }

// Syncs implements crm.Keeper.
func (c *Client) Syncs() []*crm.Sync { return []*crm.Sync{c.sync} }
