package kernel

import (
	"regexp"
	"slices"
	"strings"
	"unique"

	"github.com/loopbook/loopbook/kernel/wire"
)

const (
	// The oldest cells are forgotten once the history is past either of these.
	maxHistoryCells = 10_000
	maxHistorySize  = 32 << 20
	// historySession is the only session: history is not saved between kernels.
	historySession = 1
)

// A history is the cells that have run, oldest first.
type history struct {
	entries []historyEntry
	size    int
}

// A cell that is run again shares its text with the first time.
type historyEntry struct {
	line          int
	input, output unique.Handle[string]
}

func (e historyEntry) size() int { return len(e.input.Value()) + len(e.output.Value()) }

func (h *history) add(line int, input, output string) {
	e := historyEntry{line, unique.Make(input), unique.Make(output)}
	h.entries, h.size = append(h.entries, e), h.size+e.size()
	for len(h.entries) > maxHistoryCells || h.size > maxHistorySize {
		h.size -= h.entries[0].size()
		h.entries[0], h.entries = historyEntry{}, h.entries[1:]
	}
}

type historyRequest struct {
	Access  string `json:"hist_access_type"`
	Output  bool   `json:"output"`
	Session int    `json:"session"`
	Start   int    `json:"start"`
	Stop    int    `json:"stop"`
	N       *int   `json:"n"`
	Pattern string `json:"pattern"`
	Unique  bool   `json:"unique"`
}

func (h *history) answer(_ *wire.Message, r historyRequest) object {
	var found []historyEntry
	switch r.Access {
	case "tail":
		found = last(h.entries, r.N)
	case "range":
		found = h.between(r.Session, r.Start, r.Stop)
	case "search":
		found = last(h.search(r.Pattern, r.Unique), r.N)
	}
	rows := [][3]any{}
	for _, e := range found {
		var text any = e.input.Value()
		if r.Output {
			pair := [2]any{text}
			if output := e.output.Value(); output != "" {
				pair[1] = output
			}
			text = pair
		}
		rows = append(rows, [3]any{historySession, e.line, text})
	}
	return object{"history": rows}
}

func last(entries []historyEntry, n *int) []historyEntry {
	if n == nil || *n < 0 || *n > len(entries) {
		return entries
	}
	return entries[len(entries)-*n:]
}

// between returns the lines from start up to stop. Session 0 is the current one,
// and stop 0 is the end.
func (h *history) between(session, start, stop int) (found []historyEntry) {
	for _, e := range h.entries {
		if (session == 0 || session == historySession) && e.line >= start && (stop == 0 || e.line < stop) {
			found = append(found, e)
		}
	}
	return found
}

// search matches a pattern in which * and ? are wild. With distinct, it keeps
// only the latest run of each input.
func (h *history) search(pattern string, distinct bool) (found []historyEntry) {
	if pattern == "" {
		pattern = "*"
	}
	glob, err := regexp.Compile(`(?s)^` + strings.NewReplacer(`\\`, `\\`, `\*`, `.*`, `\?`, `.`).Replace(regexp.QuoteMeta(pattern)) + `$`)
	if err != nil {
		return nil // too large to be a cell
	}
	seen := map[unique.Handle[string]]bool{}
	for _, e := range slices.Backward(h.entries) {
		if !seen[e.input] && glob.MatchString(e.input.Value()) {
			found = append(found, e)
			seen[e.input] = distinct
		}
	}
	slices.Reverse(found)
	return found
}
