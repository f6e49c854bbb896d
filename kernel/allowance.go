package kernel

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/dustin/go-humanize"
)

// OutputLimitVariable names the environment variable that sets how much text a
// cell may print, as in "100MiB".
const OutputLimitVariable = "LOOPBOOK_OUTPUT_LIMIT"

const (
	// JupyterLab lays out all of a cell's text again as more arrives, and freezes on much more than this.
	defaultOutputLimit, defaultLineLimit = 4 << 20, 200_000
	// Displays may be this many times as large as text: a picture costs a browser less.
	displayDiscount = 8
	// A browser pays for each block: a display, or a run of text on one stream.
	maxBlocks = 10_000
)

func outputLimit() (int, error) {
	setting := os.Getenv(OutputLimitVariable)
	if setting == "" {
		return defaultOutputLimit, nil
	}
	limit, err := humanize.ParseBytes(setting)
	if err != nil || limit == 0 || limit > math.MaxInt/2 {
		return 0, fmt.Errorf("%s is %q; set it to a size, such as 64MiB", OutputLimitVariable, setting)
	}
	return int(limit), nil
}

// An allowance counts what a cell has on the screen, against its limit.
type allowance struct {
	limit, used int
	lines       int
	blocks      int
	lastStream  string // empty after a display
	exceeded    string // the limit that was passed, in words
}

// take counts text or a display, and reports whether all is still within the limits.
func (a *allowance) take(it item) bool {
	if a.exceeded != "" {
		return false
	}
	stream, kind, discount := it.name, "text", 1
	if it.kind == displayMessage {
		stream, kind, discount = "", "displays", displayDiscount
	}
	if stream == "" || stream != a.lastStream {
		a.blocks++
	}
	a.lastStream = stream
	a.used += len(it.text) + it.size/discount
	a.lines += bytes.Count(it.text, []byte("\n"))

	switch lineLimit := defaultLineLimit * max(1, a.limit/defaultOutputLimit); {
	case a.lines > lineLimit:
		a.exceeded = humanize.Comma(int64(lineLimit)) + " lines"
	case a.used > a.limit:
		a.exceeded = humanize.IBytes(uint64(a.limit)*uint64(discount)) + " of " + kind
	case a.blocks > maxBlocks:
		a.exceeded = humanize.Comma(maxBlocks) + " separate outputs"
	}
	return a.exceeded == ""
}

func (a *allowance) notice() string {
	return "Output is cut off: it passed the limit of " + a.exceeded + " for one cell. Stop ends a cell that is still running. It began with:\n"
}

// cutAt returns at most size bytes of text. It cuts inside a line only if that is
// long: half a number would be taken for the whole.
func cutAt(text string, size int) string {
	const longLine = 200
	if end := strings.LastIndexByte(text[:size], '\n') + 1; size-end < longLine {
		return text[:end]
	}
	whole, _ := splitPartial(text[:size])
	return whole
}

// abridge shortens a result that is longer than limit.
func abridge(text string, limit int) string {
	shown := cutAt(text, limit)
	return shown + "\n… and " + humanize.IBytes(uint64(len(text)-len(shown))) + " more, past the limit for one cell"
}
