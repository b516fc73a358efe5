package api

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"

	"github.com/leadline/leadline/internal/intake"
)

// readBody returns a body of up to intake.MaxPostBytes.
func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if err := limitBody(w, r, intake.MaxPostBytes); err != nil {
		return nil, err
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, badBody(err)
	}
	return body, nil
}

// limitBody refuses a body that says it is too large before any of it is read.
func limitBody(w http.ResponseWriter, r *http.Request, limit int64) error {
	if r.ContentLength > limit {
		return badBody(&http.MaxBytesError{Limit: limit})
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	return nil
}

// badBody refuses a body as too large, too slow or malformed.
func badBody(err error) error {
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return refuse(http.StatusRequestEntityTooLarge, fmt.Errorf("the body is larger than %d MB", large.Limit>>20))
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return refuse(http.StatusRequestTimeout, errors.New("the body took too long to arrive"))
	}
	return refuse(http.StatusBadRequest, err)
}

// number returns a query parameter from 0 to most, or usual if it is absent.
func number(r *http.Request, name string, usual, most int64) (int64, error) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return usual, nil
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 0 || n > most {
		return 0, refuse(http.StatusBadRequest, fmt.Errorf("%s must be a whole number from 0 to %d", name, most))
	}
	return n, nil
}
