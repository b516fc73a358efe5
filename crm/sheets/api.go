package sheets

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"math"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/remote"
)

// writeTimeout outlasts Google's own 180 s, so that an append which we gave up on cannot land after we looked for it.
const writeTimeout = 190 * time.Second

var errNoTab = errors.New("the tab is not there")

// api makes the calls for one tab.
type api struct {
	session       *remote.Session
	reads, writes remote.Client
	// rare is for a read that a process makes once or twice. The quota is by the minute, so it need not wait for a turn.
	rare        remote.Client
	path, title string
}

func newAPI(c Config, spreadsheet, title string) *api {
	gate := cmp.Or(c.Gate, remote.Gates{}.New("sheets", PerSecond))
	a := &api{path: "/v4/spreadsheets/" + spreadsheet, title: title}
	a.session = &remote.Session{
		Login: remote.Client{Gate: gate.Branch("login", 0), BaseURL: c.Account.tokenURL, KeyHint: "GOOGLE_APPLICATION_CREDENTIALS and this machine's clock"},
		Grant: c.Account.grant,
	}
	a.reads = remote.Client{
		Gate:     gate,
		BaseURL:  cmp.Or(c.BaseURL, BaseURL),
		KeyHint:  "that the Sheets API is enabled, and that the spreadsheet is shared with " + c.Account.email + " as an editor",
		Classify: a.classify,
	}
	a.writes, a.rare = a.reads, a.reads
	a.rare.Gate = gate.Branch("rare", 0)
	a.writes.Gate, a.writes.Timeout = gate.Branch("writes", math.Inf(1)), writeTimeout
	return a
}

func (a *api) classify(r *remote.Reply) error {
	vendor := a.reads.Gate.Vendor
	says := func(text string) bool { return bytes.Contains(r.Body, []byte(text)) }
	switch {
	case r.Status == http.StatusTooManyRequests:
		return fault.WaitUntil(vendor, r.RetryAt(10*time.Second), "%w", r)
	case r.Status == http.StatusNotFound:
		return fault.NeedsPerson(vendor, `%w; check "spreadsheet" in the pipeline file`, r)
	case r.Status != http.StatusBadRequest:
		return nil
	case says("Unable to parse range"):
		return fault.TryAgain("%w: %w", errNoTab, r)
	case says("exceeds grid limits"), says("No grid with id"):
		return fault.TryAgain("%w", r) // someone has just changed the tab
	}
	// Any text is a valid cell, so the rest is about the spreadsheet: it is full, protected or an Excel file.
	return fault.NeedsPerson(vendor, "%w", r)
}

// in places cells, such as "A1:C3", in the tab.
func (a *api) in(cells string) string {
	return "'" + strings.ReplaceAll(a.title, "'", "''") + "'!" + cells
}

// letters names a column, counted from 0.
func letters(column int) string {
	last := string(rune('A' + column%26))
	if column < 26 {
		return last
	}
	return letters(column/26-1) + last
}

// valueRange holds ragged rows of strings, numbers and booleans. In a write, nil leaves a cell alone.
type valueRange struct {
	Range  string  `json:"range"`
	Values [][]any `json:"values"`
}

// How a read shows a cell that holds a formula.
const (
	results  = "UNFORMATTED_VALUE"
	formulas = "FORMULA"
)

func (a *api) read(ctx context.Context, render string, ranges ...string) ([]valueRange, error) {
	query := url.Values{"valueRenderOption": {render}}
	for _, cells := range ranges {
		query.Add("ranges", a.in(cells))
	}
	var reply struct{ ValueRanges []valueRange }
	err := a.session.JSON(ctx, a.reads, http.MethodGet, a.path+"/values:batchGet?"+query.Encode(), nil, &reply)
	if err == nil && len(reply.ValueRanges) != len(ranges) {
		err = fault.TryAgain("sheets sent %d of %d ranges", len(reply.ValueRanges), len(ranges))
	}
	return reply.ValueRanges, err
}

// set writes RAW, under which no text becomes a formula, a number or a date.
func (a *api) set(ctx context.Context, data ...valueRange) error {
	return a.session.JSON(ctx, a.writes, http.MethodPost, a.path+"/values:batchUpdate", struct {
		Input string       `json:"valueInputOption"`
		Data  []valueRange `json:"data,omitempty"`
	}{"RAW", data}, nil)
}

// mayEdit sets no cells, which only a viewer is forbidden.
func (a *api) mayEdit(ctx context.Context) error {
	err := a.set(ctx)
	if reply, ok := errors.AsType[*remote.Reply](err); ok && reply.Status == http.StatusBadRequest {
		return nil
	}
	return err
}

type properties struct {
	ID    int    `json:"sheetId,omitempty"`
	Title string `json:"title"`
	Grid  grid   `json:"gridProperties"`
}

type grid struct {
	Rows    int `json:"rowCount"`
	Columns int `json:"columnCount"`
}

type sheet struct {
	Properties properties `json:"properties"`
}

func (a *api) properties(ctx context.Context) (p properties, exists bool, err error) {
	var reply struct{ Sheets []sheet }
	err = a.session.JSON(ctx, a.rare, http.MethodGet, a.path+"?fields=sheets.properties", nil, &reply)
	for _, s := range reply.Sheets {
		if strings.EqualFold(s.Properties.Title, a.title) {
			return s.Properties, true, err
		}
	}
	return p, false, err
}

// change is one of its fields.
type change struct {
	AddSheet        *sheet           `json:"addSheet,omitempty"`
	AppendDimension *appendDimension `json:"appendDimension,omitempty"`
	AppendCells     *appendCells     `json:"appendCells,omitempty"`
}

type appendDimension struct {
	ID        int    `json:"sheetId"`
	Dimension string `json:"dimension"`
	Length    int    `json:"length"`
}

type appendCells struct {
	ID     int       `json:"sheetId"`
	Fields string    `json:"fields"`
	Rows   []rowData `json:"rows"`
}

type rowData struct {
	Values []cellData `json:"values"`
}

type cellData struct {
	Value struct {
		String string   `json:"stringValue,omitempty"`
		Number *float64 `json:"numberValue,omitempty"`
	} `json:"userEnteredValue,omitzero"`
}

func (a *api) change(ctx context.Context, c change) error {
	return a.session.JSON(ctx, a.writes, http.MethodPost, a.path+":batchUpdate", struct {
		Requests []change `json:"requests"`
	}{[]change{c}}, nil)
}

// append adds rows below the last one with data. The values:append call would
// instead guess at a table, and misplace rows around blank cells.
func (a *api) append(ctx context.Context, tabID int, rows [][]any) error {
	request := appendCells{ID: tabID, Fields: "userEnteredValue", Rows: make([]rowData, len(rows))}
	for i, row := range rows {
		cells := make([]cellData, len(row))
		for j, value := range row {
			switch v := value.(type) {
			case string:
				cells[j].Value.String = v
			case float64:
				cells[j].Value.Number = &v
			}
		}
		request.Rows[i].Values = cells
	}
	return a.change(ctx, change{AppendCells: &request})
}
