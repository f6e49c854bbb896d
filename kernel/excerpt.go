package kernel

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// Each end of an excerpt holds up to this many bytes of text, and lines or displays.
const excerptSize, excerptLines = 2 << 10, 10

// An excerpt is what stays of a cell's output once that is past its limit: the
// beginning, and the end, where a program tends to put its answer. Both fit on
// one screen with the notice.
type excerpt struct {
	head                []item
	headSize, headLines int

	omittedText     int
	omittedDisplays int
	tail            []byte
	headClosed      bool
}

// add takes text or a display.
func (e *excerpt) add(it item) {
	e.headClosed = e.headClosed || e.headLines == excerptLines
	switch {
	case it.kind == streamMessage:
		e.addText(it)
	case e.headClosed:
		e.omittedDisplays++
	default:
		e.head = append(e.head, it)
		e.headLines++
	}
}

func (e *excerpt) addText(it item) {
	rest := it.text
	for len(rest) > 0 && !e.headClosed {
		line := rest
		if end := bytes.IndexByte(rest, '\n'); end >= 0 {
			line = rest[:end+1]
			e.headLines++
		}
		if room := excerptSize - e.headSize; len(line) > room {
			line, e.headClosed = []byte(cutAt(string(line), room)), true
		}
		e.head = append(e.head, item{kind: streamMessage, name: it.name, text: bytes.Clone(line)})
		e.headSize += len(line)
		rest, e.headClosed = rest[len(line):], e.headClosed || e.headLines == excerptLines
	}
	e.omittedText += len(rest)
	if e.tail = append(e.tail, rest...); len(e.tail) > 4*excerptSize {
		e.tail = append(e.tail[:0], e.tail[len(e.tail)-excerptSize:]...)
	}
}

// update keeps a display of the head as the screen has it.
func (e *excerpt) update(it item) {
	if i := slices.IndexFunc(e.head, func(old item) bool { return old.kind == displayMessage && old.name == it.name }); i >= 0 {
		e.head[i].bundle, e.head[i].size = it.bundle, it.size
	}
}

// summary describes all that follows the head.
func (e *excerpt) summary() string {
	var summary strings.Builder
	if e.omittedDisplays > 0 {
		fmt.Fprintf(&summary, "Displays left out: %s.\n", humanize.Comma(int64(e.omittedDisplays)))
	}
	if e.omittedText > 0 {
		tail := strings.ToValidUTF8(string(e.tail[max(0, len(e.tail)-excerptSize):]), "")
		if e.omittedText > excerptSize {
			tail = "…" + tail
		}
		lines := strings.Split(strings.TrimSuffix(tail, "\n"), "\n")
		fmt.Fprintf(&summary, "Text left out: %s. It ended with:\n%s\n",
			humanize.IBytes(uint64(e.omittedText)), strings.Join(lines[max(0, len(lines)-excerptLines):], "\n"))
	}
	return summary.String()
}
