package table

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/leadline/leadline/lead"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := map[string]lead.Company{"alder.example": {Name: "Alder, Inc.", Employees: 1200, Keywords: []string{"a", "b"}}}
	for name, file := range map[string]string{
		"clean":              "domain,name,employees,keywords\nalder.example,\"Alder, Inc.\",1200,a;b\n",
		"semicolons":         "\ufeffOur accounts\r\n\r\nCompany Name;Website URL;Headcount;Tags\r\nAlder, Inc.;https://www.Alder.example/;1.200;a, b,\r\n",
		"vaguer headers too": "Company,Name,Employees,Size,Keywords,Tags,Domain\n\"Alder, Inc.\",Ada,1200,Large,a;b,,alder.example\n",
		"rows to pass over": "website,name,employees,keywords\nalder.example,\"Alder, Inc.\",1200,a;b,,\nALDER.example,Again\n,No site\n" +
			"linkedin.com/company/birch,Birch\n",
	} {
		if table, err := read(strings.NewReader(file)); err != nil || !reflect.DeepEqual(table.companies, want) {
			t.Errorf("%s: got %+v, %v", name, table, err)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for file, want := range map[string]string{
		"name,employees\nAlder,12\n":                                `no column is headed "domain"`,
		"domain,revenue\nalder.example,1\nbirch.example,12M\n":      `line 3: revenue is "12M"`,
		"domain,name,industry\nalder.example,Alder, Inc.,freight\n": "line 2: the row has more cells",
		"domain,name\nalder.example,\"Alder\n":                      "line 2: a quote opens",
	} {
		if _, err := read(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
}

const refused = -1

var numbers = map[string]int{
	"": 0, "n/a": 0, "#DIV/0!": 0, "1200": 1200, "1,200": 1200, "1.200": 1200, "1\u00a0200": 1200, "１２００": 1200, "1200.0": 1200, "35,00": 35,
	"1.2E+03": 1200, "1,2E+03": 1200, "$2,500,000.50": 2500000, "2.500.000,50 €": 2500000, "51-200 employees": 51, "10k+": 10000, "USD 900": 900,
	"1.5": refused, "1.5k": refused, "12bn": refused, "12 Mio": refused, "$5MM": refused, "2 thousand": refused, "-4": refused, "40%": refused,
	"1e99": refused, "1998-04-01": refused, "99999999999999999999": refused,
}

func TestNumbers(t *testing.T) {
	for cell, want := range numbers {
		got, err := number("employees", cell)
		if err != nil {
			got = refused
		}
		if got != want {
			t.Errorf("%q: got %d (%v), want %d", cell, got, err, want)
		}
	}
}

func FuzzNumber(f *testing.F) {
	for cell := range numbers {
		f.Add(cell)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		if n, err := number("employees", cell); n < 0 || err != nil && n != 0 {
			t.Errorf("got %d, %v", n, err)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for _, rows := range []int{100, 100_000} {
		var file strings.Builder
		file.WriteString("domain,name,industry,employees,description\n")
		for i := range rows {
			fmt.Fprintf(&file, "co%d.example,Company %[1]d,logistics,\"1,200\",Moves freight.\n", i)
		}
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			for b.Loop() {
				if _, err := read(strings.NewReader(file.String())); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
