package console

import (
	"net/http"
	"slices"

	"github.com/leadline/leadline/internal/intake"
)

// sampleRows is how many rows show what the columns gave.
const sampleRows = 5

// choice is the menu of columns for one field.
type choice struct {
	Field intake.Field
	// Header is the column in use, and empty if there is none.
	Header string
	// Overridden is set once the user has chosen. The other menus are not sent, so
	// that a field with a second column to fall back on keeps it.
	Overridden bool
}

type columnsView struct {
	*intake.File
	Choices []choice
	// Unread lists the columns that fill no field.
	Unread  []string
	Samples []intake.Row
}

func columns(w http.ResponseWriter, r *http.Request, u upload) error {
	v := columnsView{File: u.File}
	headers := map[intake.Field]string{}
	for _, column := range u.Columns {
		kept := slices.Contains(u.Kept, column.Header)
		switch {
		case column.Field == "" && kept:
			v.Unread = append(v.Unread, column.Header)
		case headers[column.Field] == "" || !kept: // of several for one field, the first choice is the one not kept
			headers[column.Field] = column.Header
		}
	}
	for _, field := range intake.Fields() {
		_, overridden := u.overrides[field]
		v.Choices = append(v.Choices, choice{field, headers[field], overridden})
	}
	for row := range u.All() {
		if v.Samples = append(v.Samples, row); len(v.Samples) == sampleRows {
			break
		}
	}
	return render(w, r, "columns", v)
}
