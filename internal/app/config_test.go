package app

import (
	"os"
	"testing"
)

// Any file gives settings or an error, never a crash.
func FuzzDecode(f *testing.F) {
	example, err := os.ReadFile("../../examples/leadline.yaml")
	if err != nil {
		f.Fatal(err)
	}
	for _, seed := range []string{string(example), "", "- a", "text", "retention: [1]", "retention:", "a: &x 1\nb: *x", "budget: {daily_credits: 2,000}"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var c Config
		if err := c.decode(data); err == nil && (c.Cache.Facts <= 0 || c.Cache.Misses <= 0) {
			t.Errorf("%q left the cache without its times", data)
		}
	})
}
