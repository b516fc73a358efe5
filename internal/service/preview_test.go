package service_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"testing"

	"github.com/leadline/leadline/internal/app"
	"github.com/leadline/leadline/internal/intake"
	"github.com/leadline/leadline/internal/service"
)

func BenchmarkEstimate(b *testing.B) {
	// Nothing listens there, and an estimate calls no vendor.
	const nowhere = "http://127.0.0.1:1"
	env := []string{"LEADLINE_DATA_DIR=" + b.TempDir(), "APOLLO_API_KEY=none", "APOLLO_BASE_URL=" + nowhere, "OPENAI_BASE_URL=" + nowhere}
	a, err := app.Open(b.Context(), env, "", slog.New(slog.DiscardHandler))
	if err == nil {
		defer a.Close()
		err = a.Wire(nil)
	}
	if err != nil {
		b.Fatal(err)
	}
	for _, rows := range []int{300, 300_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			csv := bytes.NewBufferString("email,title\n")
			for i := range rows {
				fmt.Fprintf(csv, "p%d@co%d.example,VP Sales\n", i, i%(rows/3))
			}
			file, err := intake.ReadFile(csv, 0, nil)
			if err != nil {
				b.Fatal(err)
			}
			defer file.Close()
			for b.Loop() {
				if p, err := (service.Service{App: a}).Estimate(b.Context(), file, "bench"); err != nil || int(p.Credits) != rows/3 {
					b.Fatal(p.Credits, err)
				}
			}
		})
	}
}
