package main

import "testing"

func TestEachWayMakesItsCallsAndReadsItsChapters(t *testing.T) {
	want := []struct{ large, small, chapters int }{{1, 0, 15}, {3, 0, 1}, {2, 1, 1}}
	for i, w := range ways() {
		large, small, err := measure(t.Context(), w)
		if err != nil || len(large) != want[i].large || len(small) != want[i].small || large.chapters() != want[i].chapters || small.chapters() != 0 {
			t.Errorf("%s: %d large calls with %d chapters, %d small calls with %d, error %v; want %+v",
				w.name, len(large), large.chapters(), len(small), small.chapters(), err, want[i])
		}
	}
}
