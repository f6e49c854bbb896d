package notebook

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/loopbook/loopbook/internal/phrase"
)

func TestSkippedCellsAreNamed(t *testing.T) {
	course := fstest.MapFS{"a.ipynb": {Data: []byte(`{"cells": [
		{"cell_type": "code", "source": "x, _ := 1, 2\nif y := 1; y > 0 {}"},
		{"cell_type": "markdown", "source": "## Parts\n\nText."},
		{"cell_type": "code", "source": "type Box[T any] struct{}\nvar x, z int"},
		{"cell_type": "code", "source": "func (b *Box[T]) Open() {}"},
		{"cell_type": "code", "source": "use()"},
		{"cell_type": "code", "source": "func later() {}"}]}`)}}
	if Holding(course, phrase.English, "other()") != nil {
		t.Error("a notebook holds a cell that it has not")
	}
	const runAbove = "|Run ▸ Run All Above Selected Cell does that for you."
	for missing, want := range map[string]string{
		"x Box":    "For x, Box, first run the cell under “Parts” that begins:|    type Box[T any] struct{}" + runAbove,
		"Box.Open": "For Box.Open, first run the cell under “Parts” that begins:|    func (b *Box[T]) Open() {}" + runAbove,
		"later":    "For later, first run the cell under “Parts” that begins:|    func later() {}",
		"y Open":   "",
	} {
		advice := Holding(course, phrase.English, "use()\n").SkippedCells("use()\n", strings.Fields(missing))
		if got := strings.Join(advice, "|"); got != want {
			t.Errorf("%s: got %q, want %q", missing, got, want)
		}
	}
}
