// Package phrase words the messages, numbers, times and texts that cards, pictures
// and reports show, in the reader's language.
package phrase

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
)

// Number groups the digits of a count: 1,234,567.
func Number(n int) string { return Current().Number(n) }

// Number groups the digits of a count as l does.
func (l Language) Number(n int) string {
	if l != English {
		return l.Catalogue.Number(n)
	}
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Roughly is a short form of a count: 950, 12k, 2.1M.
func Roughly(n int) string {
	switch {
	case n >= 999_500:
		return strconv.FormatFloat(float64(n)/1e6, 'f', 1, 64) + "M"
	case n >= 10_000:
		return strconv.Itoa((n+500)/1000) + "k"
	}
	return Number(n)
}

// List joins items as a sentence does: "a, b and c".
func List(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return Say("%s and %s", strings.Join(items[:last], ", "), items[last])
}

// Duration is Go's form of d without its trailing zero units: "2m", not "2m0s".
func Duration(d time.Duration) string {
	s := d.String()
	if strings.HasSuffix(s, "m0s") {
		s = strings.TrimSuffix(s, "0s")
	}
	if strings.HasSuffix(s, "h0m") {
		s = strings.TrimSuffix(s, "0m")
	}
	return s
}

var terminalStyle = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;]*m`) })

// OneLine makes a user's text fit to stand in a line of ours: valid UTF-8, with
// nothing that a terminal would obey, XML would refuse, or that turns our own
// words around.
func OneLine(text string) string {
	if strings.Contains(text, "\x1b") {
		text = terminalStyle().ReplaceAllString(text, "")
	}
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r), r == 0xFFFE, r == 0xFFFF:
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Width estimates how many cells of a fixed-width font text takes.
func Width(text string) int {
	width := 0
	for _, r := range text {
		width += runeWidth(r)
	}
	return width
}

func runeWidth(r rune) int {
	const firstWide = 0x2E80 // the East Asian scripts, and later the emoji
	switch {
	case r < unicode.MaxASCII:
		return 1
	case unicode.Is(unicode.Mn, r):
		return 0
	case r >= firstWide:
		return 2
	}
	return 1
}

// Clip shortens text to width cells, and ends it in "…" if it had to.
func Clip(text string, width int) string {
	used, count, cut := 0, 0, 0
	for i, r := range text {
		if used < width {
			cut = i
		}
		used += runeWidth(r)
		// Marks have no width, so the count of runes needs a bound of its own.
		if count++; used > width || count > 4*width {
			return text[:cut] + "…"
		}
	}
	return text
}

// ClipMiddle is like Clip but keeps the last few characters, in which names of
// one family differ.
func ClipMiddle(text string, width int) string {
	const kept = 4
	runes := []rune(text)
	if Clip(text, width) == text || len(runes) <= kept {
		return text
	}
	end := string(runes[len(runes)-kept:])
	return Clip(text, width-Width(end)) + end
}

// Wrap breaks text at spaces into lines of at most width cells.
func Wrap(text string, width int) []string {
	var lines []string
	for word := range strings.FieldsSeq(text) {
		word = Clip(word, width)
		if last := len(lines) - 1; last >= 0 && Width(lines[last])+1+Width(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// Error tells err in one line of at most width cells, without a panic's traceback.
func Error(err error, width int) string {
	text, _, _ := strings.Cut(Shown(err.Error()), "\n\n")
	return Clip(strings.Join(strings.Fields(OneLine(strings.ReplaceAll(text, "\n", "; "))), " "), width)
}
