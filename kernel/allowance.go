package kernel

import (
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
	// Of the text that is left out, the end is shown: up to this many bytes and lines.
	tailSize, tailLines = 2 << 10, 10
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

// An allowance counts what a cell has on the screen, against its limit. Of the
// rest it keeps the end, where a program tends to put its answer.
type allowance struct {
	limit, used int
	lines       int
	blocks      int
	lastStream  string // empty after a display
	exceeded    string // the limit that was passed, in words

	omittedText     int
	omittedDisplays int
	tail            []byte
}

// takeText returns the part of text that may be shown.
func (a *allowance) takeText(stream, text string) (shown string) {
	if stream != a.lastStream {
		a.startBlock(stream)
	}
	if a.exceeded == "" {
		if shown = text; len(text) > a.limit-a.used {
			shown = cutAt(text, a.limit-a.used)
			a.exceeded = humanize.IBytes(uint64(a.limit)) + " of text"
		}
		shown = a.takeLines(shown)
		a.used += len(shown)
	}
	if rest := text[len(shown):]; rest != "" {
		a.omittedText += len(rest)
		if a.tail = append(a.tail, rest...); len(a.tail) > 4*tailSize {
			a.tail = append(a.tail[:0], a.tail[len(a.tail)-tailSize:]...)
		}
	}
	return shown
}

// takeLines cuts text at the limit of lines, which rises with the limit of bytes.
func (a *allowance) takeLines(text string) string {
	limit := defaultLineLimit * max(1, a.limit/defaultOutputLimit)
	size := 0
	for line := range strings.Lines(text) {
		if a.lines == limit {
			a.exceeded = humanize.Comma(int64(limit)) + " lines"
			break
		}
		if size += len(line); strings.HasSuffix(line, "\n") {
			a.lines++
		}
	}
	return text[:size]
}

// takeDisplay reports whether a display of the given size may be shown.
func (a *allowance) takeDisplay(size int) bool {
	a.startBlock("")
	if a.used += size / displayDiscount; a.used > a.limit && a.exceeded == "" {
		a.exceeded = humanize.IBytes(uint64(a.limit)*displayDiscount) + " of displays"
	}
	if a.exceeded != "" {
		a.omittedDisplays++
	}
	return a.exceeded == ""
}

func (a *allowance) startBlock(stream string) {
	a.lastStream = stream
	if a.blocks++; a.blocks > maxBlocks && a.exceeded == "" {
		a.exceeded = humanize.Comma(maxBlocks) + " separate outputs"
	}
}

func (a *allowance) notice() string {
	return "Output is cut off here, at the limit of " + a.exceeded + " for one cell. The program goes on; press Stop to end it.\n"
}

// takeSummary describes what was left out since it was last called, if anything.
func (a *allowance) takeSummary() string {
	var summary strings.Builder
	if a.omittedDisplays > 0 {
		fmt.Fprintf(&summary, "Displays left out: %s.\n", humanize.Comma(int64(a.omittedDisplays)))
	}
	if a.omittedText > 0 {
		tail := strings.ToValidUTF8(string(a.tail[max(0, len(a.tail)-tailSize):]), "")
		if a.omittedText > tailSize {
			tail = "…" + tail
		}
		lines := strings.Split(strings.TrimSuffix(tail, "\n"), "\n")
		fmt.Fprintf(&summary, "Text left out: %s. It ended with:\n%s\n",
			humanize.IBytes(uint64(a.omittedText)), strings.Join(lines[max(0, len(lines)-tailLines):], "\n"))
	}
	a.omittedText, a.omittedDisplays, a.tail = 0, 0, nil
	return summary.String()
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
