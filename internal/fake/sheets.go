package fake

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/golang-jwt/jwt/v5"
)

// Sheets is the spreadsheet with the id Spreadsheet. It starts with an empty tab, "Leads".
type Sheets struct {
	*Vendor
	sessions

	tabs   []*Tab
	lastID int
	viewer bool
}

// Spreadsheet is the id of the one spreadsheet.
const Spreadsheet = "example-id"

const sheetsAccount = "leadline@project.example"

var sheetsKey = sync.OnceValue(func() *rsa.PrivateKey {
	key, _ := rsa.GenerateKey(rand.Reader, 2048)
	return key
})

type sheetsValues struct {
	ValueInputOption string
	Data             []struct {
		Range  string
		Values [][]any
	}
}

type sheetsChanges struct {
	Requests []struct {
		AddSheet *struct {
			Properties struct {
				Title          string
				GridProperties struct{ ColumnCount int }
			}
		}
		AppendDimension *struct{ SheetID, Length int }
		AppendCells     *struct {
			SheetID int
			Rows    []struct {
				Values []struct{ UserEnteredValue Object }
			}
		}
	}
}

// NewSheets starts the token endpoint and the API.
func NewSheets() *Sheets {
	s := &Sheets{Vendor: NewVendor()}
	s.vendor = s.Vendor
	s.addTab("Leads", 26)
	Handle(s.Vendor, "POST /token", func(r *http.Request, _ struct{}) Reply {
		claims := jwt.MapClaims{}
		_, err := jwt.ParseWithClaims(r.FormValue("assertion"), claims, func(*jwt.Token) (any, error) { return sheetsKey().Public(), nil },
			jwt.WithValidMethods([]string{"RS256"}), jwt.WithIssuer(sheetsAccount), jwt.WithAudience(s.URL+"/token"), jwt.WithExpirationRequired())
		if err != nil || claims["scope"] != "https://www.googleapis.com/auth/spreadsheets" || r.FormValue("grant_type") != "urn:ietf:params:oauth:grant-type:jwt-bearer" {
			return refuseGrant("invalid_grant", "Invalid JWT: "+r.FormValue("assertion"))
		}
		return Reply{Body: Object{"access_token": s.login(), "token_type": "Bearer", "expires_in": 3600}}
	})
	const path = "/v4/spreadsheets/" + Spreadsheet
	sheetsRoute(s, "GET "+path, s.describe)
	sheetsRoute(s, "GET "+path+"/values:batchGet", s.read)
	sheetsRoute(s, "POST "+path+"/values:batchUpdate", s.set)
	sheetsRoute(s, "POST "+path+":batchUpdate", s.change)
	return s
}

func sheetsRoute[In any](s *Sheets, pattern string, handler func(*http.Request, In) Reply) {
	Handle(s.Vendor, pattern, func(r *http.Request, in In) Reply {
		switch {
		case !s.accepts(r):
			return sheetsError(http.StatusUnauthorized, "Invalid credentials: "+r.Header.Get("Authorization"))
		case s.viewer && r.Method != http.MethodGet:
			return sheetsError(http.StatusForbidden, "The caller does not have permission")
		}
		return handler(r, in)
	})
}

func sheetsError(status int, message string) Reply {
	return Reply{Status: status, Body: Object{"error": Object{"code": status, "message": message}}}
}

// KeyFile returns the content of the service account's key file.
func (s *Sheets) KeyFile() string {
	der, _ := x509.MarshalPKCS8PrivateKey(sheetsKey())
	file, _ := json.Marshal(Object{
		"type": "service_account", "client_email": sheetsAccount, "private_key_id": "k1", "token_uri": s.URL + "/token",
		"private_key": string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})),
	})
	return string(file)
}

// ShareAsViewer takes away the right to edit.
func (s *Sheets) ShareAsViewer() { s.Locked(func() { s.viewer = true }) }

// Edit changes a tab as a person would, and adds it if need be.
func (s *Sheets) Edit(title string, edit func(*Tab)) {
	s.Locked(func() {
		if s.tab(title) == nil {
			s.addTab(title, 26)
		}
		edit(s.tab(title))
	})
}

// Rows returns the rows below a tab's headers, each by header and without its blanks.
func (s *Sheets) Rows(title string) (rows []Object) {
	s.Locked(func() {
		if t := s.tab(title); t != nil {
			rows = t.records()
		}
	})
	return rows
}

func (s *Sheets) addTab(title string, columns int) {
	s.lastID++
	s.tabs = append(s.tabs, &Tab{id: s.lastID, Title: title, Columns: columns})
}

func (s *Sheets) tab(title string) *Tab {
	return s.find(func(t *Tab) bool { return strings.EqualFold(t.Title, title) })
}

func (s *Sheets) find(match func(*Tab) bool) *Tab {
	if i := slices.IndexFunc(s.tabs, match); i >= 0 {
		return s.tabs[i]
	}
	return nil
}

func (s *Sheets) describe(*http.Request, struct{}) Reply {
	var sheets []Object
	for _, t := range s.tabs {
		sheets = append(sheets, Object{"properties": Object{"sheetId": t.id, "title": t.Title, "gridProperties": Object{"columnCount": t.Columns}}})
	}
	return Reply{Body: Object{"sheets": sheets}}
}

func (s *Sheets) read(r *http.Request, _ struct{}) Reply {
	var ranges []Object
	for _, a1 := range r.URL.Query()["ranges"] {
		a, err := s.parse(a1)
		if err != nil {
			return sheetsError(http.StatusBadRequest, err.Error())
		}
		answer := Object{"range": a1}
		if values := a.values(r.FormValue("valueRenderOption")); len(values) > 0 {
			answer["values"] = values
		}
		ranges = append(ranges, answer)
	}
	return Reply{Body: Object{"valueRanges": ranges}}
}

func (s *Sheets) set(_ *http.Request, in sheetsValues) Reply {
	if in.ValueInputOption != "RAW" {
		return sheetsError(http.StatusBadRequest, "This fake takes only RAW.")
	}
	areas := make([]area, len(in.Data))
	for i, d := range in.Data {
		var err error
		if areas[i], err = s.parse(d.Range); err == nil {
			err = areas[i].takes(d.Values)
		}
		if err != nil {
			return sheetsError(http.StatusBadRequest, err.Error())
		}
	}
	for i, d := range in.Data {
		areas[i].put(d.Values)
	}
	return Reply{Body: Object{}}
}

func (s *Sheets) change(_ *http.Request, in sheetsChanges) Reply {
	byID := func(id int) *Tab { return s.find(func(t *Tab) bool { return t.id == id }) }
	for _, c := range in.Requests {
		switch {
		case c.AddSheet != nil && s.tab(c.AddSheet.Properties.Title) == nil:
			s.addTab(c.AddSheet.Properties.Title, c.AddSheet.Properties.GridProperties.ColumnCount)
		case c.AppendDimension != nil && byID(c.AppendDimension.SheetID) != nil:
			byID(c.AppendDimension.SheetID).Columns += c.AppendDimension.Length
		case c.AppendCells != nil && byID(c.AppendCells.SheetID) != nil:
			rows := make([][]any, len(c.AppendCells.Rows))
			for i, row := range c.AppendCells.Rows {
				rows[i] = make([]any, len(row.Values))
				for j, cell := range row.Values {
					for _, value := range cell.UserEnteredValue {
						rows[i][j] = value
					}
				}
			}
			t := byID(c.AppendCells.SheetID)
			below := area{t, len(t.Cells), len(t.Cells) + len(rows), 0, t.Columns}
			if err := below.takes(rows); err != nil {
				return sheetsError(http.StatusBadRequest, err.Error())
			}
			below.put(rows)
		default:
			return sheetsError(http.StatusBadRequest, "Invalid requests[0]: No grid with id")
		}
	}
	return Reply{Body: Object{}}
}
