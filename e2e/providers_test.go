package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/leadline/leadline/internal/fake"
)

func TestDefaultProvidersEndWithTheWebsite(t *testing.T) {
	s := newSite(t, "")
	s.write("leadline.yaml", "table: accounts.csv\n"+noLimits)
	s.write("accounts.csv", "domain,name,industry\nown.example,Own,farming\n")
	s.enrich(0, s.write("leads.csv", "email\na@own.example\na@alder.example\na@ghost.example\n"))
	rows := s.rows("leads.enriched.csv")
	equal(t, "from the table", rows[0]["provider"], "table")
	equal(t, "from Apollo", rows[1]["provider"], "apollo")
	contains(t, rows[2]["notes"], "website: the site was not read: its name is reserved")
}

func TestPDLAndThePersonLookUp(t *testing.T) {
	s := newSite(t, "providers: [pdl]\nperson: {when: 'lead.source == \"fair\"'}\n")
	pdl := fake.NewPDL()
	t.Cleanup(pdl.Close)
	s.env["PDL_BASE_URL"], s.env["PDL_API_KEY"] = pdl.URL, fake.Key
	pdl.Set("alder.example", fake.Object{"display_name": "Alder", "employee_count": 80})
	s.apollo.SetPerson("ada@gmail.example", fake.Object{"title": "CTO", "organization": fake.Object{"name": "Alder", "primary_domain": "alder.example"}})
	s.run(0, "check")
	s.enrich(0, s.write("leads.csv", "email,first_name\nada@gmail.example,Ada\n"), "--source", "fair")
	s.enrich(0, s.write("others.csv", "email\nbo@gmail.example\n"))
	equal(t, "look-ups outside the rule", s.apollo.Asked()["bo@gmail.example"], 0)

	shown, _ := s.run(0, "show", "ada@gmail.example")
	for _, line := range []string{`lead.first_name +as given +Ada`, `lead.title +apollo, [\d-]{10} +CTO`, `company.employees +pdl, [\d-]{10} +80`} {
		if !regexp.MustCompile(line).MatchString(shown) {
			t.Errorf("no line like %q in:\n%s", line, shown)
		}
	}

	s.run(0, "forget", "ada@gmail.example")
	files, _ := filepath.Glob(filepath.Join(s.dir, "data", "*"))
	for _, file := range files {
		equal(t, "the address in "+file, strings.Contains(s.read(filepath.Join("data", filepath.Base(file))), "ada@gmail.example"), false)
	}

	s.configure("person: {when: tier == \"hot\"}\n")
	stdout, stderr := s.run(1, "check")
	contains(t, stdout+stderr, "person: when cannot use tier")
}
