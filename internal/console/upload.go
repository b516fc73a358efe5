package console

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/leadline/leadline/internal/grid"
	"github.com/leadline/leadline/internal/intake"
	"github.com/leadline/leadline/internal/ledger"
	"github.com/leadline/leadline/internal/service"
	"github.com/leadline/leadline/lead"
)

const (
	// maxSettings bounds all of an upload that is not the file.
	maxSettings = 64 << 10
)

// upload is a file and what the user has said about it. The browser sends it anew for each
// step, so the server never holds a file that waits, and there is none to clean up.
type upload struct {
	*intake.File
	source    string
	overrides intake.Overrides
}

// readUpload reads the fields "source" and "column.FIELD", and then "file".
func readUpload(w http.ResponseWriter, r *http.Request) (u upload, err error) {
	if r.ContentLength > grid.MaxBytes+maxSettings {
		return u, grid.ErrTooLarge
	}
	r.Body = http.MaxBytesReader(w, r.Body, grid.MaxBytes+maxSettings)
	// A browser reads no answer until it has sent all, and the server sees it leave only after that.
	defer func() { _, _ = io.Copy(io.Discard, r.Body) }()
	parts, err := r.MultipartReader()
	if err != nil {
		return u, err
	}
	u.overrides = intake.Overrides{}
	for {
		part, err := parts.NextPart()
		if err != nil {
			return u, fmt.Errorf("no file arrived: %w", err)
		}
		if part.FormName() == "file" {
			u.File, err = intake.ReadFile(part, min(r.ContentLength, grid.MaxBytes), u.overrides)
			return u, err
		}
		value, err := io.ReadAll(io.LimitReader(part, maxSettings))
		if err == nil {
			err = u.set(part.FormName(), strings.TrimSpace(string(value)))
		}
		if err != nil {
			return u, err
		}
	}
}

func (u *upload) set(name, value string) error {
	field, isColumn := strings.CutPrefix(name, "column.")
	switch {
	case name == "source":
		u.source = lead.Clip(value, service.MaxSource)
	case isColumn:
		for other, header := range u.overrides {
			if header == value && value != "" {
				return fmt.Errorf("the column %q cannot be both %s and %s", value, label(other), label(field))
			}
		}
		u.overrides[intake.Field(field)] = value
	}
	return nil
}

// onUpload reads the request's file, or asks which column holds the address.
func onUpload(h func(http.ResponseWriter, *http.Request, upload) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		u, err := readUpload(w, r)
		if unsure, ok := errors.AsType[*intake.AmbiguityError](err); ok {
			return renderStatus(w, r, http.StatusUnprocessableEntity, "ambiguous", unsure)
		}
		if err != nil {
			return refusal{fmt.Errorf("the file cannot be used: %w", err)}
		}
		defer u.Close()
		return h(w, r, u)
	}
}

type uploadView struct{ MaxMB, MaxRows, MaxSource int }

func uploadPage(w http.ResponseWriter, r *http.Request) error {
	return render(w, r, "upload", uploadView{grid.MaxBytes >> 20, intake.MaxRows, service.MaxSource})
}

type planView struct {
	service.Preview
	Destinations []string
	Budget       ledger.Budget
}

func (v planView) Leads() int { return v.New + v.Known }

func (v planView) Time() string { return roughly(time.Duration(v.Seconds * float64(time.Second))) }

func (v planView) OverBudget() bool { return v.Budget.Credits != nil && v.Credits > *v.Budget.Credits }

func (c *Console) plan(w http.ResponseWriter, r *http.Request, u upload) error {
	preview, err := c.service.Preview(r.Context(), u.File, u.source)
	if err != nil {
		return err
	}
	return render(w, r, "plan", planView{preview, c.service.Config.Destinations.Named, c.service.Config.Budget})
}

// start answers with the batch's address in Location, for the script to go to.
func (c *Console) start(w http.ResponseWriter, r *http.Request, u upload) error {
	if u.source == "" {
		return refusal{errors.New("name the event or list first")}
	}
	// The file is whole, so closing the tab now must not leave half of it stored.
	batch, resumed, err := c.service.Import(context.WithoutCancel(r.Context()), u.File, u.source)
	if err != nil {
		return err
	}
	path := batchPath(batch.ID)
	if resumed {
		path += "?done=resumed"
	}
	w.Header().Set("Location", path)
	w.WriteHeader(http.StatusCreated)
	return nil
}
