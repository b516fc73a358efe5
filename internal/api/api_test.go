package api

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/leadline/leadline/internal/app"
	"github.com/leadline/leadline/internal/service"
)

// secret is both the API's token and each form's secret.
const secret = "test-secret"

// newAPI returns an API on a new SQLite ledger. No worker runs.
func newAPI(t testing.TB, pipeline string, environ ...string) (*API, http.Handler) {
	t.Helper()
	dir := t.TempDir()
	config := filepath.Join(dir, "leadline.yaml")
	must(t, os.WriteFile(config, []byte(pipeline), 0o600))
	a, err := app.Open(t.Context(), append(environ, "LEADLINE_DATA_DIR="+dir, "SECRET="+secret), config, NewLog(io.Discard))
	must(t, err)
	t.Cleanup(func() { must(t, a.Close()) })
	metrics := NewMetrics()
	must(t, a.Wire(metrics.VendorCall))
	api := New(context.Background(), service.Service{App: a}, secret, metrics)
	handler, err := api.Handler(http.NotFoundHandler())
	must(t, err)
	return api, handler
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// BenchmarkWebhook measures durable acknowledgements without the network.
func BenchmarkWebhook(b *testing.B) {
	_, handler := newAPI(b, "providers: []\nforms: {demo: {kind: json, secret_env: SECRET}}")
	var n atomic.Int64
	b.SetParallelism(32)
	b.ReportAllocs()
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			body := fmt.Sprintf(`{"email":"p%d@co%[1]d.example","first_name":"Pat","last_name":"Lee","company":"Co","title":"COO","message":"40 seats"}`, n.Add(1))
			r, _ := http.NewRequestWithContext(b.Context(), http.MethodPost, "/hooks/demo", strings.NewReader(body))
			r.Header.Set("Authorization", "Bearer "+secret)
			w := httptest.NewRecorder()
			if handler.ServeHTTP(w, r); w.Code != http.StatusOK {
				b.Errorf("status %d: %s", w.Code, w.Body)
			}
		}
	})
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "acks/s")
}
