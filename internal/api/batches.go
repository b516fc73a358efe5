package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net/http"
	"path"
	"strconv"
	"strings"

	"github.com/leadline/leadline/internal/grid"
	"github.com/leadline/leadline/internal/intake"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/service"
	"github.com/leadline/leadline/lead"
)

const (
	// inMemory is how much of an upload is held before it goes to a temporary file.
	inMemory = 16 << 20
)

// upload answers a file: the batch's report, and how the file was read.
type upload struct {
	service.Report
	Columns []intake.Column `json:"columns"`
	Notes   []string        `json:"notes,omitempty"`
}

func (a *API) addBatch(w http.ResponseWriter, r *http.Request) error {
	file, source, err := readUpload(w, r)
	if err != nil {
		return err
	}
	defer file.Close()
	// The file is whole, so a caller who hangs up now must not leave half of it stored.
	id, repeat, err := a.service.ImportOnce(context.WithoutCancel(r.Context()), file, source, r.Header.Get("Idempotency-Key"))
	if err != nil {
		return err
	}
	report, err := a.service.Report(r.Context(), id)
	if err != nil {
		return err
	}
	status := http.StatusCreated
	if repeat {
		status = http.StatusOK
	}
	w.Header().Set("Location", fmt.Sprintf("/api/v1/batches/%d", id))
	reply(w, status, upload{report, file.Columns, file.Notes})
	return nil
}

func readUpload(w http.ResponseWriter, r *http.Request) (file *intake.File, source string, err error) {
	const otherParts = 64 << 10
	if err := limitBody(w, r, grid.MaxBytes+otherParts); err != nil {
		return nil, "", err
	}
	const usage = `send multipart/form-data with the file in the field "file"`
	if err := r.ParseMultipartForm(inMemory); err != nil {
		return nil, "", badBody(fmt.Errorf("%s: %w", usage, err))
	}
	if len(r.MultipartForm.File["file"]) != 1 {
		return nil, "", badBody(errors.New(usage + ", one file at a time"))
	}
	part, header, err := r.FormFile("file")
	if err != nil {
		return nil, "", err
	}
	defer part.Close()
	overrides := intake.Overrides{}
	for _, column := range r.Form["column"] {
		field, name, ok := strings.Cut(column, "=")
		if !ok {
			return nil, "", badBody(errors.New("column takes field=header, such as email=Work address"))
		}
		overrides[intake.Field(field)] = name
	}
	if file, err = intake.ReadFile(part, header.Size, overrides); err != nil {
		if unsure, ok := errors.AsType[*intake.AmbiguityError](err); ok {
			err = fmt.Errorf("%s; send the field column as email=HEADER, with one of %q", unsure.Problem, unsure.Choices)
		}
		return nil, "", refuse(http.StatusUnprocessableEntity, err)
	}
	name := strings.TrimSuffix(header.Filename, path.Ext(header.Filename))
	return file, lead.Clip(cmp.Or(strings.TrimSpace(r.FormValue("source")), name, "leads"), service.MaxSource), nil
}

type batchList struct {
	Batches []service.BatchStatus `json:"batches"`
}

func (a *API) listBatches(w http.ResponseWriter, r *http.Request) error {
	const page = 50
	before, err := number(r, "before", math.MaxInt64, math.MaxInt64)
	if err != nil {
		return err
	}
	batches, err := a.service.Batches(r.Context(), before, page)
	if err == nil {
		reply(w, http.StatusOK, batchList{batches})
	}
	return err
}

// batch returns the one that the path names.
func (a *API) batch(r *http.Request) (ledger.Batch, error) {
	id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
	if err != nil {
		return ledger.Batch{}, ledger.ErrNotFound
	}
	return a.service.Ledger.Batch(r.Context(), id)
}

func (a *API) showBatch(w http.ResponseWriter, r *http.Request) error {
	batch, err := a.batch(r)
	if err != nil {
		return err
	}
	report, err := a.service.Report(r.Context(), batch.ID)
	if err == nil {
		reply(w, http.StatusOK, report)
	}
	return err
}

func (a *API) results(w http.ResponseWriter, r *http.Request) error {
	format, err := service.ParseFormat(cmp.Or(r.URL.Query().Get("format"), string(service.CSV)))
	if err != nil {
		return refuse(http.StatusBadRequest, err)
	}
	return a.download(w, r, "results", format, func(ctx context.Context, w io.Writer, batch int64) error {
		return a.service.Export(ctx, w, format, batch)
	})
}

func (a *API) rejects(w http.ResponseWriter, r *http.Request) error {
	return a.download(w, r, "rejects", service.CSV, a.service.ExportRejects)
}

var mediaTypes = map[service.Format]string{
	service.CSV:   "text/csv; charset=utf-8",
	service.XLSX:  "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
	service.JSONL: "application/x-ndjson",
}

func (a *API) download(w http.ResponseWriter, r *http.Request, name string, format service.Format, write func(context.Context, io.Writer, int64) error) error {
	batch, err := a.batch(r)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", mediaTypes[format])
	w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="batch-%d-%s.%s"`, batch.ID, name, format))
	if err := write(r.Context(), w, batch.ID); err != nil {
		a.service.Log.WarnContext(r.Context(), "a download was cut off", slog.Any("error", err))
		panic(http.ErrAbortHandler) // 200 is already sent, and only a broken connection says that the file is not whole
	}
	return nil
}
