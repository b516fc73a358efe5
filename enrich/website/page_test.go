package website

import (
	"reflect"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/leadline/leadline/lead"
)

func jsonLD(text string) string { return `<script type="application/ld+json">` + text + `</script>` }

const pitch = "We carry timber, bricks and steel for building suppliers across the whole of the north."

// pages holds what each home page of alder-haul.example says. Nil is a miss.
var pages = map[string]*lead.Company{
	`<title>Home | Alder Haul Ltd</title><meta name=Description content=" Trucks &amp;
		trailers. ">`: {Name: "Alder Haul Ltd", Description: "Trucks & trailers."},
	`<title>Home - Moving you forward</title><meta property="og:description" content="Trucks.">`: {Description: "Trucks."},
	`<meta property="og:site_name" content="Alder">`:                                             {Name: "Alder"},
	"<meta charset=windows-1252><meta name=description content='M\xfcller'>":                     {Description: "Müller"},
	`<title>Hi</title><style>p{}</style><nav>Shop</nav><p hidden>Say yes.</p><script>x()</script><h1>Freight</h1><p>` + pitch + `<footer>©</footer>`: {
		Extract: "Hi Freight " + pitch,
	},
	jsonLD(`{"@graph":[{"@type":"WebSite","name":"Site"},{"@type":"Organization","name":"Agency","url":"https://agency.example"},
		{"@type":["Thing","LocalBusiness"],"name":"Alder &amp; Sons","url":"https://www.alder-haul.example/","foundingDate":"1998-04-01",
		"numberOfEmployees":{"minValue":51,"maxValue":200},"address":[{"addressLocality":"Toledo","addressCountry":{"name":"ES"}}]}]}`): {
		Name: "Alder & Sons", Founded: 1998, Employees: 51, City: "Toledo", Country: "Spain",
	},
	jsonLD(`{broken`) + jsonLD(`[7,{"@type":"Corporation","name":"Alder","address":"1 Quay St","numberOfEmployees":"1,200","foundingDate":1998,"sameAs":null}]`): {
		Name: "Alder", Employees: 1200, Founded: 1998,
	},
	jsonLD(`{"@type":"Product","name":"Trailer"}`):                                      nil,
	`<title>alder-haul.example is for sale</title><p>` + pitch:                          nil,
	`<title>Welcome to nginx!</title><p>` + pitch:                                       nil,
	`<title>App</title><noscript>Enable JavaScript. ` + pitch + `</noscript><div id=a>`: nil,
	strings.Repeat("<div>", 2000):                                                       nil,
	``:                                                                                  nil,
}

func TestReadPage(t *testing.T) {
	for page, want := range pages {
		got := readPage([]byte(page), "text/html", "alder-haul.example")
		if !reflect.DeepEqual(got.Company, want) {
			t.Errorf("%s\ngot  %+v (%s)\nwant %+v", lead.Clip(page, 200), got.Company, got.Note, want)
		}
	}
}

func FuzzReadPage(f *testing.F) {
	for page := range pages {
		f.Add([]byte(page))
	}
	f.Fuzz(func(t *testing.T, page []byte) {
		finding := readPage(page, "text/html", "alder-haul.example")
		c := finding.Company
		if (c == nil) == (finding.Note == "") {
			t.Fatalf("want a company or a reason, got %+v", finding)
		}
		if c == nil {
			return
		}
		for _, text := range []string{c.Name, c.Description, c.Extract, c.City, c.State, c.Country, c.Phone, c.LinkedIn} {
			if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) || utf8.RuneCountInString(text) > maxExtract {
				t.Errorf("%q is not one bounded line of text", text)
			}
		}
		if c.Employees < 0 || c.Founded < 0 {
			t.Errorf("a negative number in %+v", c)
		}
	})
}

func BenchmarkReadPage(b *testing.B) {
	const block = `<div class="card"><a href="/more"><img src="a.png" alt=""></a><p>` + pitch + `</p></div>`
	for name, size := range map[string]int{"50KB": 50 << 10, "largest": maxPage} {
		page := []byte(homePage + strings.Repeat(block, size/len(block)))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(page)))
			for b.Loop() {
				readPage(page, "text/html; charset=utf-8", "alder.example")
			}
		})
	}
}
