package console

import (
	"cmp"
	"io"
	"mime"
	"net/http"
	"strings"

	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/service"
	"github.com/leadline/leadline/lead"
)

// download streams a file in the format that the path names.
func (c *Console) download(w http.ResponseWriter, r *http.Request, name string, write func(io.Writer, service.Format) error) error {
	format, err := service.ParseFormat(cmp.Or(r.PathValue("format"), "csv"))
	if err != nil {
		return ledger.ErrNotFound
	}
	name = strings.Join(lead.Words(name), "-") + "." + string(format)
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	if err := write(w, format); err != nil {
		c.logFailure(r, err)
		panic(http.ErrAbortHandler) // so that the browser does not take half a file for the whole
	}
	return nil
}

func (c *Console) downloadResults(w http.ResponseWriter, r *http.Request, b ledger.Batch) error {
	return c.download(w, r, b.Source+" enriched", func(out io.Writer, format service.Format) error {
		return c.service.Export(r.Context(), out, format, b.ID)
	})
}

func (c *Console) downloadRejects(w http.ResponseWriter, r *http.Request, b ledger.Batch) error {
	return c.download(w, r, b.Source+" rejected", func(out io.Writer, _ service.Format) error {
		return c.service.ExportRejects(r.Context(), out, b.ID)
	})
}

func (c *Console) downloadLeads(w http.ResponseWriter, r *http.Request) error {
	return c.download(w, r, "leads", func(out io.Writer, format service.Format) error {
		return c.service.ExportMatches(r.Context(), out, format, readFilter(r))
	})
}
