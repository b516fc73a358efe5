package sheets_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/crm/crmtest"
	"github.com/leadline/leadline/crm/sheets"
	"github.com/leadline/leadline/fault"
	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/remote"
	"github.com/leadline/leadline/lead"
)

const ana, bo = "ana@alder.example", "bo@birch.example"

type book struct {
	*fake.Sheets
	t       testing.TB
	client  *sheets.Client
	journal *journal
}

// journal lets a test act between a delivery's read and its write.
type journal struct {
	crmtest.Journal
	meanwhile func()
}

func (j *journal) Save(ctx context.Context, entries []*crm.Entry) error {
	if act := j.meanwhile; act != nil {
		j.meanwhile = nil
		act()
	}
	return j.Journal.Save(ctx, entries)
}

func open(t testing.TB, tab string, fields map[string]string) book {
	t.Helper()
	b := book{Sheets: fake.NewSheets(), t: t, journal: new(journal)}
	t.Cleanup(b.Close)
	account, err := sheets.ParseAccount([]byte(b.KeyFile()))
	if err != nil {
		t.Fatal(err)
	}
	settings := sheets.Settings{Spreadsheet: "https://docs.google.example/spreadsheets/d/" + fake.Spreadsheet + "/edit#gid=0", Tab: tab}
	settings.Fields = fields
	b.client, err = sheets.New(sheets.Config{Settings: settings, BaseURL: b.URL, Account: account, Gate: remote.Gates{}.New("sheets", 0), Journal: b.journal})
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func (b book) deliver(records ...lead.Record) {
	b.t.Helper()
	crmtest.Deliver(b.t, b.client, records...)
}

// holds compares some columns of every row of "Leads". Nil wants a blank.
func (b book) holds(want ...fake.Object) {
	b.t.Helper()
	rows := b.Rows("Leads")
	if len(rows) != len(want) {
		b.t.Fatalf("%d rows, want %d: %v", len(rows), len(want), rows)
	}
	for i, cells := range want {
		for header, value := range cells {
			if rows[i][header] != value {
				b.t.Errorf("row %d, %s: got %#v, want %#v", i+2, header, rows[i][header], value)
			}
		}
	}
}

func scored(email string, score int) lead.Record {
	r := crmtest.Record(email)
	r.Score.Value = &score
	return r
}

func TestDefaultHeadersAreTheOutputColumns(t *testing.T) {
	b := open(t, "", map[string]string{"Alpha": "lead.phone"})
	b.deliver(scored(ana, 1))
	var want []any
	for _, f := range lead.Facts() {
		if f.Column != "" {
			want = append(want, f.Column)
		}
	}
	b.Edit("Leads", func(tab *fake.Tab) {
		if !reflect.DeepEqual(tab.Cells[0], append(want, "Alpha")) {
			t.Errorf("got %v, want %v and Alpha", tab.Cells[0], want)
		}
	})
}

func TestTextStaysTextAndNumbersAreNumbers(t *testing.T) {
	b := open(t, "", map[string]string{"phone": "lead.phone", "postcode": `lead.extra["Postcode"]`, "double": "score * 2", "message": "lead.message"})
	r := scored(ana, 0)
	r.Lead.Phone, r.Lead.Company, r.Lead.Extra = "+1 202 555 0100", "=2+2", map[string]string{"Postcode": "00123"}
	r.Lead.Message = strings.Repeat("😀", 40_000)
	want := fake.Object{"phone": "+1 202 555 0100", "company": "=2+2", "postcode": "00123", "score": 0.0, "double": 0.0, "employees": 250.0}
	b.deliver(r, lead.Record{Lead: lead.Lead{Email: bo}})
	r.Lead.Email = bo
	b.deliver(r)
	b.holds(want, want) // one appended, one updated
}

func TestAPersonsSheetIsFittedInto(t *testing.T) {
	b := open(t, "", nil)
	hidden := fake.Formula{Source: `=IF(A3="","","x")`}
	b.Edit("Leads", func(tab *fake.Tab) {
		tab.Columns = 6
		tab.Cells = [][]any{
			{"Owner", "First Name", "E-mail", " Score "},
			{},
			{"Kim", "Annie", "Ana@Alder.example ", hidden, nil, "a note without a header"},
			{"Lou", "no address"},
		}
	})
	b.deliver(scored(ana, 10), scored(bo, 20))
	b.holds(nil,
		fake.Object{"Owner": "Kim", "First Name": "Annie", "E-mail": "Ana@Alder.example ", " Score ": hidden, "last_name": "Ruiz", "email": nil},
		fake.Object{"First Name": "no address", "last_name": nil},
		fake.Object{"Owner": nil, "E-mail": bo, " Score ": 20.0})
	b.Edit("Leads", func(tab *fake.Tab) {
		if tab.Cells[0][5] != nil {
			t.Errorf("the column of notes became %v", tab.Cells[0][5])
		}
	})
}

func TestEditedAndClearedCellsStay(t *testing.T) {
	b := open(t, "", nil)
	b.deliver(scored(ana, 10), scored(bo, 10))
	b.Edit("Leads", func(tab *fake.Tab) { tab.Set(2, "score", 99.0); tab.Set(3, "tier", "") })
	b.deliver(scored(ana, 20), scored(bo, 20))
	b.holds(fake.Object{"score": 99.0, "tier": "hot"}, fake.Object{"score": 20.0, "tier": nil})
}

func TestAnyRearrangingKeepsOneRightRowPerPerson(t *testing.T) {
	b := open(t, "", nil)
	random := rand.New(rand.NewPCG(3, 4))
	rearrange := func() {
		b.Edit("Leads", func(tab *fake.Tab) {
			if len(tab.Cells) == 0 {
				return
			}
			rows := tab.Cells[1:]
			random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		})
	}
	scores := map[any]any{}
	for round := range 25 {
		var records []lead.Record
		for _, n := range random.Perm(400)[:1+random.IntN(40)] {
			email := fmt.Sprintf("p%d@alder.example", n)
			records, scores[email] = append(records, scored(email, round*1000+n)), float64(round*1000+n)
		}
		b.journal.meanwhile = rearrange
		b.deliver(records...)
		b.Edit("Leads", func(tab *fake.Tab) {
			width := len(tab.Cells[0])
			from, to := random.IntN(width), random.IntN(2)*random.IntN(width)
			for i, row := range tab.Cells {
				row = append(row, make([]any, width-len(row))...)
				row[from], row[to] = row[to], row[from]
				tab.Cells[i] = slices.Insert(row, to, any(fmt.Sprint("theirs ", round)))
			}
			tab.Columns++
		})
	}
	got := map[any]any{}
	for _, row := range b.Rows("Leads") {
		got[row["email"]] = row["score"]
	}
	if len(b.Rows("Leads")) != len(scores) || !reflect.DeepEqual(got, scores) {
		t.Errorf("%d rows with %v\nwant %v", len(b.Rows("Leads")), got, scores)
	}
}

func TestARowDeletedMeanwhileOverwritesNoOther(t *testing.T) {
	b := open(t, "", nil)
	b.deliver(scored(ana, 1), scored(bo, 2))
	b.journal.meanwhile = func() { b.Edit("Leads", func(tab *fake.Tab) { tab.Cells = slices.Delete(tab.Cells, 1, 2) }) }
	b.deliver(scored(ana, 3))
	b.holds(fake.Object{"email": bo, "score": 2.0}, fake.Object{"email": ana, "score": 3.0})
}

func TestRowsFollowTheTabsName(t *testing.T) {
	const name = "Ana's leads & more"
	b := open(t, name, nil)
	if advice, err := b.client.Check(t.Context()); err != nil || !strings.Contains(fmt.Sprint(advice), "adds the tab") {
		t.Errorf("Check: %q, %v", advice, err)
	}
	b.deliver(scored(ana, 1))
	b.Edit(name, func(tab *fake.Tab) { tab.Title = "Archive" })
	b.deliver(scored(bo, 2))
	if old, current := b.Rows("Archive"), b.Rows(name); len(old) != 1 || len(current) != 1 || current[0]["email"] != bo {
		t.Errorf("the archive has %v, and the new tab %v", old, current)
	}
}

func TestRowsWithoutAKnownAddressColumnAreLeftAlone(t *testing.T) {
	theirs := func(tab *fake.Tab) { tab.Cells = [][]any{{"Work address"}, {ana}} }
	b := open(t, "", nil)
	b.Edit("Leads", theirs)
	if err := crmtest.Refused(t, b.client, fault.KindNeedsPerson, scored(ana, 1)); !strings.Contains(err.Error(), "lead.email") {
		t.Errorf("no fix in: %v", err)
	}
	b.holds(fake.Object{"Work address": ana, "score": nil})

	b = open(t, "", map[string]string{"Work address": "lead.email"})
	b.Edit("Leads", theirs)
	b.deliver(scored(ana, 1), scored(bo, 2))
	b.holds(fake.Object{"Work address": ana, "score": 1.0, "email": nil}, fake.Object{"Work address": bo})
}

func TestCheckNoticesAViewer(t *testing.T) {
	b := open(t, "", nil)
	b.ShareAsViewer()
	if _, err := b.client.Check(t.Context()); err == nil || !strings.Contains(err.Error(), "leadline@project.example as an editor") {
		t.Errorf("got %v, want the address to share with", err)
	}
}

func TestMistakesInTheSettingsAreReportedTogether(t *testing.T) {
	var settings sheets.Settings
	settings.Fields = map[string]string{"email": "", "Phone": "lead.phone", "phone": "company.phone"}
	_, err := sheets.New(sheets.Config{Settings: settings})
	for _, want := range []string{"the same column", "one column must be lead.email", `set "spreadsheet"`} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("no %q in: %v", want, err)
		}
	}
}

func people(n int) []lead.Record {
	records := make([]lead.Record, n)
	for i := range records {
		records[i] = scored(fmt.Sprintf("p%d@alder.example", i), 1)
	}
	return records
}

func TestABatchOfNewPeopleTakesTwoCalls(t *testing.T) {
	b := open(t, "", nil)
	b.deliver(scored(ana, 1))
	before, _ := b.Calls()
	b.deliver(people(sheets.BatchSize)...)
	if after, _ := b.Calls(); after-before != 2 {
		t.Errorf("%d calls", after-before)
	}
}

func BenchmarkOneLeadInATabOf20000(b *testing.B) {
	book := open(b, "", nil)
	book.deliver(people(20_000)...)
	for score := 2; b.Loop(); score++ {
		book.deliver(scored(ana, score))
	}
}
