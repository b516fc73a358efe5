package intake_test

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/leadline/leadline/internal/grid"
	"github.com/leadline/leadline/internal/intake"
	"github.com/leadline/leadline/lead"
)

// readAll returns the leads and the rejects as "line: reason", and checks that every row is accounted for.
func readAll(t *testing.T, data []byte, overrides intake.Overrides) (leads []lead.Lead, rejects []string, err error) {
	t.Helper()
	file, err := intake.ReadFile(bytes.NewReader(data), 0, overrides)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	for row := range file.All() {
		if row.Reason != "" {
			rejects = append(rejects, fmt.Sprintf("%d: %s", row.Line, row.Reason))
		} else {
			leads = append(leads, row.Lead)
		}
	}
	if len(leads) != file.Leads() || len(rejects) != file.Rejected {
		t.Fatalf("%d leads and %d rejects, but the file counts %d and %d", len(leads), len(rejects), file.Leads(), file.Rejected)
	}
	return leads, rejects, nil
}

func brief(leads []lead.Lead) string {
	var parts []string
	for _, l := range leads {
		parts = append(parts, strings.TrimRight(strings.Join([]string{l.Email, l.FirstName, l.LastName, l.Company, l.Title}, "|"), "|"))
	}
	return strings.Join(parts, " / ")
}

func samples(t testing.TB) map[string][]byte {
	paths, _ := filepath.Glob("testdata/*.csv")
	if len(paths) == 0 {
		t.Fatal("no samples")
	}
	files := map[string][]byte{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[path] = data
	}
	return files
}

func TestExports(t *testing.T) {
	for path, data := range samples(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			var want struct {
				Leads   []lead.Lead
				Skipped int
			}
			expected, _ := os.ReadFile(strings.TrimSuffix(path, ".csv") + ".expected.json")
			if err := json.Unmarshal(expected, &want); err != nil {
				t.Fatal(err)
			}
			leads, rejects, err := readAll(t, data, nil)
			if err != nil || brief(leads) != brief(want.Leads) || len(rejects) != want.Skipped {
				t.Errorf("got  %s\nwant %s\nrejects %q, error %v", brief(leads), brief(want.Leads), rejects, err)
			}
		})
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, c := range []struct{ name, file, leads, rejects string }{
		{"byte-order mark", "\xef\xbb\xbfEmail,Company\na@maple.example,Maple\n", "a@maple.example|||Maple", ""},
		{"Windows-1252", "E-Mail;Firma\na@oak.example;M\xfcller, Oak GmbH\n", "a@oak.example|||Müller, Oak GmbH", ""},
		{"UTF-8 with one accent", "email,name\na@oak.example,José\n", "a@oak.example|José", ""},
		{"stray space", "Email\n\"A@Pine.example \"\na@pine.example\n", "a@pine.example", ""},
		{"sep line", "sep=;\nEmail;Name\na@x.example;Ana Ruiz\n", "a@x.example|Ana|Ruiz", ""},
		{"old Mac lines", "Email,Name\ra@x.example,\"Ruiz, Ana\"\rb@x.example,Bo", "a@x.example|Ana|Ruiz / b@x.example|Bo", ""},
		{"German", "Vorname;Name;Titel;Funktion;E-Mail-Adresse\nEva;Roth;Dr.;Einkauf;e@x.example\n", "e@x.example|Eva|Roth||Einkauf", ""},
		{"French", "Nom;Prénom;Société;Fonction;Adresse e-mail\nRoy;Léa;Acme;DAF;l@x.example\n", "l@x.example|Léa|Roy|Acme|DAF", ""},
		{"Portuguese", "Nome completo;Empresa;Cargo;Endereço de e-mail\nRui Sá;Acme;Diretor;r@x.example\n", "r@x.example|Rui|Sá|Acme|Diretor", ""},
		{"camel case", "firstName,lastName,emailAddress,companyName\nAl,Ng,a@x.example,Acme\n", "a@x.example|Al|Ng|Acme", ""},
		{"assistant's address", "Full Name,CC Email Address,Email Address\n\"Ng, Al\",pa@x.example,a@x.example\n", "a@x.example|Al|Ng", ""},
		{"work before personal", "Personal email,Work email\np@y.example,a@x.example\nq@y.example,\n", "a@x.example / q@y.example", ""},
		{"only addresses", "a@x.example\nb@x.example\n", "a@x.example / b@x.example", ""},
		{"pasted forms", "Email\nAl <a@x.example>\nmailto:b@x.example\n", "a@x.example / b@x.example", ""},
		{"two files joined", "Email,Name\na@x.example,Al\nEmail,Name\nb@x.example,Bo\n", "a@x.example|Al / b@x.example|Bo", ""},
		{"a second day", "Name,Email\nAl,a@x.example\n\nDay 2\nEmail,Company,Name\nb@x.example,Bolt,Bo\nStaff\nEmail,Name\ns@x.example,Sy\n",
			"a@x.example|Al / b@x.example|Bo||Bolt", ""},
		{"salutation", "Title,Forename,Role,Email address\nMr,Al,Managing Director,a@x.example\n", "a@x.example|Al|||Managing Director", ""},
		{"degrees", "Email,Name\na@x.example,\"Dr. Ana Ruiz, PhD\"\n", "a@x.example|Ana|Ruiz", ""},
		{"invited and came", "Email,Status,Checked in\na@x.example,Invited,Yes\n", "a@x.example", ""},
		{"Italian", "Nome,Cognome,Azienda,Indirizzo e-mail\nLia,Neri,Acme,l@x.example\n", "l@x.example|Lia|Neri|Acme", ""},
		{"title and totals", "Guest list: email follow-up\n\nName,Email\nAl,a@x.example\nTOTALS,\n", "a@x.example|Al", "5: no email address"},
		{"quote in a word", "Email,Name,Company\na@x.example,Al,12\" Pizza\n", "a@x.example|Al||12\" Pizza", ""},
		{"space after a comma", "Email, Company, Name\na@x.example, \"Acme, Inc.\", Al\n", "a@x.example|Al||Acme, Inc.", ""},
		{"open quote", "Email,Company\na@x.example,\"Acme\nb@x.example,Bolt\nc@x.example,\"Cog, Inc\"\n",
			"b@x.example|||Bolt / c@x.example|||Cog, Inc", "2: a quote opens and never closes"},
		{"open quote closed by a later row", "Email,Company\na@x.example,\"Acme\nb@x.example,Bolt\nc@x.example,Disk 5\"\n",
			"b@x.example|||Bolt / c@x.example|||Disk 5\"", "2: a quote opens and never closes"},
		{"statuses", "email,approval_status,Unsubscribed\na@x.example,invited,\nb@x.example,declined,\nc@x.example,approved,Yes\nd@x.example,cancelled,No\n",
			"d@x.example", "2: invited, but never signed up; 3: declined; 4: unsubscribed"},
		{"buyer", "Attendee first name,Attendee last name,Attendee email,Buyer first name,Buyer last name,Buyer email\n" +
			"Al,Ng,,Al,Ng,a@x.example\nBo,Li,,Al,Ng,a@x.example\n", "a@x.example|Al|Ng", "3: no email address"},
		{"bad addresses", "Email,Name\na@x,Al\nb@x.example c@x.example,Bo\nd@x.example,Di\n", "d@x.example|Di",
			`2: "a@x" is not an email address; 3: "b@x.example c@x.example" is not an email address`},
	} {
		t.Run(c.name, func(t *testing.T) {
			leads, rejects, err := readAll(t, []byte(c.file), nil)
			if got := strings.Join(rejects, "; "); err != nil || brief(leads) != c.leads || got != c.rejects {
				t.Errorf("got %q, rejects %q, error %v", brief(leads), got, err)
			}
		})
	}
}

func TestUnclearFilesNameTheCause(t *testing.T) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	_, _ = w.Create("contacts.csv")
	_ = w.Close()
	for file, want := range map[string]string{
		"Name,Work address\nAl,a@x.example\n":            `--column email="Work address"`,
		"Email,E-mail\na@x.example,b@y.example\n":        `--column email="Email" or --column email="E-mail"`,
		"Al,a@x.example\nBo,b@x.example\n":               `--column email="column 2"`,
		"Name\tUser ID\tTitle\tRSVP\nAl\t1\t\tYes\n":     "no column holds email addresses",
		"Name,Buyer email\nAl,a@x.example\n":             `--column email="Buyer email"`,
		" \n":                                            "empty",
		"\xd0\xcf\x11\xe0rest":                           "old .xls",
		archive.String():                                 "zip archive",
		"Email,Name\na@x.example,Al\nb@x.example,B\x00o": "line 3",
	} {
		if _, _, err := readAll(t, []byte(file), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
	if _, err := intake.ReadFile(strings.NewReader(""), grid.MaxBytes+1, nil); err == nil || !strings.Contains(err.Error(), "larger than") {
		t.Errorf("an oversized file: got %v", err)
	}
}

func TestLimits(t *testing.T) {
	var bomb bytes.Buffer
	w := zip.NewWriter(&bomb)
	part, _ := w.Create("xl/worksheets/sheet1.xml")
	_, _ = part.Write(make([]byte, 40<<20))
	_ = w.Close()
	wide := strings.Repeat("a,", grid.MaxColumns)
	for want, file := range map[string]string{"unpacks to 40 MB": bomb.String(), "more than 1000 columns": wide + "Email\na@x.example\n"} {
		if _, _, err := readAll(t, []byte(file), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	file := "Email,Notes\na@x.example," + wide + "\nb@x.example," + strings.Repeat("b", grid.MaxRowBytes) + "\nc@x.example" + strings.Repeat(",", 16_000)
	if leads, rejects, err := readAll(t, []byte(file), nil); err != nil || brief(leads) != "c@x.example" || len(rejects) != 2 {
		t.Errorf("got %v, rejects %q, error %v", leads, rejects, err)
	}
}

func TestOverridesSettleAHeader(t *testing.T) {
	for file, header := range map[string]string{"Name,Work address\nAl,a@x.example\n": "work address", "Al,a@x.example\n": "column 2"} {
		leads, _, err := readAll(t, []byte(file), intake.Overrides{intake.Email: header})
		if err != nil || len(leads) != 1 || leads[0].Email != "a@x.example" {
			t.Errorf("%q: got %v, %v", file, leads, err)
		}
	}
	_, _, err := readAll(t, []byte("Email\na@x.example\n"), intake.Overrides{intake.Title: "Rank"})
	if err == nil || !strings.Contains(err.Error(), `no column is headed "Rank"`) {
		t.Errorf("a missing column: got %v", err)
	}
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	_ = book.SetSheetRow("Sheet1", "A1", &[]any{"A cover page"})
	_, _ = book.NewSheet("Guests")
	_ = book.SetSheetRow("Guests", "B3", &[]any{"Name", "Email", "Seats"})
	_ = book.SetSheetRow("Guests", "B4", &[]any{"Ana Ruiz", "a@x.example", 40})
	_ = book.SetSheetRow("Guests", "B6", &[]any{"Bo", "none"})
	data, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	leads, rejects, err := readAll(t, data.Bytes(), nil)
	if err != nil || brief(leads) != "a@x.example|Ana|Ruiz" || leads[0].Extra["Seats"] != "40" || !strings.HasPrefix(rejects[0], "6:") {
		t.Errorf("got %v, %q, %v", leads, rejects, err)
	}
}

// Whatever a CSV writer can write, under any delimiter and column order, reads back the same.
func TestWrittenFilesReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(2027, 1))
	pieces := []string{"Acme", "Müller", ",", ";", `"`, "\t", "|", "\n", " ", "株式会社", "x@y.example"}
	for range 300 {
		order, headers := random.Perm(3), []string{"Email", "Phone", "Answer"}
		var file bytes.Buffer
		w := csv.NewWriter(&file)
		w.Comma, w.UseCRLF = rune(",;\t"[random.IntN(3)]), random.IntN(2) == 0
		write := func(cells []string) { _ = w.Write([]string{cells[order[0]], cells[order[1]], cells[order[2]]}) }
		write(headers)
		var want, got []string
		for i := range 1 + random.IntN(8) {
			answer := "a"
			for range random.IntN(6) {
				answer += pieces[random.IntN(len(pieces))]
			}
			write([]string{fmt.Sprintf("p%d@x.example", i), "0123", answer + "z"})
			want = append(want, answer+"z")
		}
		w.Flush()
		leads, _, err := readAll(t, append([]byte("\ufeff"), file.Bytes()...), nil)
		for _, l := range leads {
			got = append(got, l.Extra["Answer"])
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q: got %q, want %q, error %v", &file, got, want, err)
		}
	}
}

func FuzzReadFile(f *testing.F) {
	for _, data := range samples(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		leads, _, _ := readAll(t, data, nil)
		seen := map[string]bool{}
		for _, l := range leads {
			if again, err := lead.ParseEmail(l.Email); err != nil || again != l.Email || seen[l.Email] {
				t.Fatalf("%q is not a clean, distinct address", l.Email)
			}
			seen[l.Email] = true
		}
	})
}
