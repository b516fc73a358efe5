package api

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
)

func TestLogMasksAddresses(t *testing.T) {
	var out strings.Builder
	NewLog(&out).Warn("refused ann@alder.example", "error", errors.New(`no contact "bo+x@birch.example" at /v1/cy%40cedar.example`), "batch", 7)
	var line struct {
		Level, Msg, Error string
		Batch             int
	}
	must(t, json.Unmarshal([]byte(out.String()), &line))
	if strings.Contains(out.String(), ".example") || line.Level != "WARN" || line.Batch != 7 || !strings.HasPrefix(line.Error, "no contact") {
		t.Errorf("logged %s", &out)
	}
}
