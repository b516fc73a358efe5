package ledger

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"github.com/leadline/leadline/lead"
)

// Each file in testdata is a dump of a ledger that a release wrote, halfway through a list.
func TestLedgersOfEarlierReleasesOpenWhole(t *testing.T) {
	dumps, _ := filepath.Glob("testdata/format-*.sql")
	if len(dumps) == 0 {
		t.Fatal("no dumps")
	}
	for _, dump := range dumps {
		t.Run(filepath.Base(dump), func(t *testing.T) {
			dir := t.TempDir()
			db := must(sql.Open("sqlite", filepath.Join(dir, "ledger.db")))
			must(db.Exec(string(must(os.ReadFile(dump)))))
			must(0, db.Close())
			s := suite{T: t, Ledger: must(OpenSQLite(t.Context(), dir)), ctx: t.Context()}
			defer s.Close()

			story := must(s.Story(s.ctx, "ana@alder.example"))
			s.want("record", []any{story.Lead.Title, story.Company.Name, *story.Score.Value, story.Score.Tier}, []any{"CEO", "alder Inc", 100, lead.Hot})
			s.want("write", []any{story.Writes[0].Created, story.Writes[0].Confirmed}, "[true true]")
			s.want("paid replies", len(must(s.Cache(0, Budget{}).Get(s.ctx, []string{"company/apollo/alder.example", "opinion/alder.example"}))), 2)
			s.want("credits", must(s.BatchSpend(s.ctx, 1))[0].Credits, 1)
			s.ok(s.EndPauses(s.ctx))
			s.want("open work", s.take(Backlog{Batch: 1, Queue: Enrich}).Jobs[0].Email, "bo@birch.example")
		})
	}
}
