package ledger

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/leadline/leadline/lead"
)

// prose is a column that holds words from outside, and so can mention anyone.
type prose struct {
	table, key, column string
	// without returns the column's text without an address.
	without func(text, email string) string
}

var proseColumns = []prose{
	{"submissions", "id", "lead", jsonWithout},
	{"leads", "id", "record", jsonWithout},
	{"leads", "id", "source", textWithout},
	{"history", "id", "changes", jsonWithout},
	{"journal", "id", "changes", jsonWithout},
	{"cache", "key", "value", jsonWithout},
	{"batches", "id", "source", textWithout},
	{"batches", "id", "kept_columns", jsonWithout},
	{"rejects", "id", "text", rowWithout},
	{"rejects", "id", "reason", textWithout},
	{"jobs", "id", "error", textWithout},
	{"jobs", "id", "note", textWithout},
	{"pauses", "vendor", "reason", textWithout},
}

func textWithout(text, email string) string {
	return lead.Redact(text, func(found string) bool { return found == email })
}

// rowWithout drops the whole row, whose other cells are likely the same person's.
func rowWithout(text, email string) string {
	if textWithout(text, email) != text {
		return ""
	}
	return text
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// jsonWithout decodes each string first, because an escape such as \n would pass for the start of an address.
func jsonWithout(text, email string) string {
	return jsonString.ReplaceAllStringFunc(text, func(literal string) string {
		var value string
		if json.Unmarshal([]byte(literal), &value) != nil {
			return literal
		}
		if clean := textWithout(value, email); clean != value {
			return encode(clean)
		}
		return literal
	})
}

// unusual matches what JSON may escape, LIKE reads as a wildcard, or SQLite cannot put in lower case.
var unusual = regexp.MustCompile(`[^a-z0-9.@+-]+`)

// Scrub removes an address from other people's cells, rejected rows and error texts,
// and then from the unused parts of a SQLite ledger's files. It returns the number of texts changed.
func (l *Ledger) Scrub(ctx context.Context, email string) (changed int, err error) {
	pattern := "%" + unusual.ReplaceAllString(email, "%") + "%"
	for _, p := range proseColumns {
		// The search reads a whole table, so it runs outside the write that others wait for.
		keys, err := list(ctx, l.reader, fmt.Sprintf(`SELECT %s FROM %s WHERE lower(%[3]s) LIKE ? OR lower(%[3]s) LIKE ?`, p.key, p.table, p.column),
			args{pattern, strings.Replace(pattern, "@", "_40", 1)}, itself[any])
		n := 0
		if err == nil && len(keys) > 0 {
			err = l.write(ctx, func(t *tx) error { n = t.scrub(p, keys, email); return nil })
		}
		if changed += n; err != nil {
			return changed, err
		}
	}
	return changed, l.wipe(ctx, email)
}

func (t *tx) scrub(p prose, keys []any, email string) (changed int) {
	for _, key := range keys {
		var text string
		t.one(fmt.Sprintf(`SELECT COALESCE(%s, '') FROM %s WHERE %s = ?`, p.column, p.table, p.key), args{key}, &text)
		if clean := p.without(text, email); clean != text {
			changed += t.exec(fmt.Sprintf(`UPDATE %s SET %s = ? WHERE %s = ?`, p.table, p.column, p.key), clean, key)
		}
	}
	return changed
}

// wipe leaves no copy of a deleted text in SQLite's files. Deleting overwrites a row, so the pages
// are only checked. A rebuild removes whatever is left, but holds up every writer.
func (l *Ledger) wipe(ctx context.Context, text string) error {
	if l.reader.dialect != sqlite {
		return nil
	}
	err := l.reader.one(ctx, `SELECT 1 FROM sqlite_dbpage WHERE instr(data, ?) > 0`, args{[]byte(text)}, new(int))
	if err == nil {
		_, err = l.db.ExecContext(ctx, `VACUUM`)
	}
	if err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	return l.checkpoint(ctx)
}

// checkpoint empties SQLite's log, which holds the earlier versions of pages.
func (l *Ledger) checkpoint(ctx context.Context) error {
	for busy := l.reader.dialect == sqlite; busy; {
		if err := l.reader.one(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`, nil, &busy, new(int), new(int)); err != nil {
			return err
		}
	}
	return nil
}
