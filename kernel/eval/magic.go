package eval

import (
	"fmt"
	"go/format"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/loopbook/loopbook/internal/python"
	"github.com/loopbook/loopbook/kernel/rt"
)

const help = `A cell holds Go: imports, declarations and statements, in any mix.
Its variables and functions live on, and the latest definition of a name wins.
The standard library, loop, toy, durable, explore, tutorial and display need no import.
Tab completes a name, and Shift+Tab explains it.

%help     shows this text
%who      lists what you have defined
%reset    forgets all of it
%test     runs the tests and examples that cells declared, with flags such as -v, -run and -bench
%%time    as a cell's first line, runs the cell and says how long it took
%%lower   as a cell's first line, shows the code that yaegi would get, and runs nothing
%%python  as a cell's first line, runs the cell in CPython; add --show to draw its asyncio run`

var magics = []string{"%help", "%who", "%reset", testCommand, "%%time", "%%lower", python.Command}

// splitMagic returns the magic that starts a cell, and the cell with it blanked.
func splitMagic(text string) (magic, rest string) {
	start := len(text) - len(strings.TrimLeft(text, " \t\n"))
	if !strings.HasPrefix(text[start:], "%") {
		return "", text
	}
	line, _, _ := strings.Cut(text[start:], "\n")
	return strings.TrimSpace(line), text[:start] + strings.Repeat(" ", len(line)) + text[start+len(line):]
}

func (s *Session) runMagic(scope *rt.Scope, from *origin) Outcome {
	if python.IsCell(from.text) {
		return s.runPython(scope, from)
	}
	magic, rest := splitMagic(from.text)
	if start, end, found := findTestLine(from.text); found && magic != "%%time" {
		return s.runTestLine(scope, from, start, end)
	}
	if magic == "" {
		return s.runGo(scope, from)
	}
	code := newOrigin(from.name, rest, 1)
	var shown string
	switch magic {
	case "%%time":
		began := time.Now()
		outcome := s.runMagic(scope, code)
		_, _ = fmt.Fprintln(rt.Stderr(), "Wall time:", time.Since(began).Round(time.Microsecond))
		return outcome
	case "%%lower":
		return s.showLowered(code)
	case "%help":
		shown = help
	case "%who":
		shown = s.who()
	case "%reset":
		s.reset()
	default:
		unknown := fmt.Sprintf("there is no magic %s. There are %s, each on a line of its own", magic, strings.Join(magics, ", "))
		return Outcome{Failure: compileFailure([]problem{{from, strings.Index(from.text, "%"), unknown}})}
	}
	if strings.TrimSpace(rest) == "" {
		return textOutcome(shown)
	}
	if shown != "" {
		_, _ = fmt.Fprintln(rt.Stderr(), shown)
	}
	return s.runMagic(scope, code)
}

func textOutcome(text string) Outcome {
	if text == "" {
		return Outcome{}
	}
	return Outcome{Value: map[string]any{"text/plain": text}}
}

func (s *Session) showLowered(from *origin) Outcome {
	c := s.newChange(from)
	defer c.release()
	_, code, failure := c.compile()
	if failure != nil {
		return Outcome{Failure: failure}
	}
	formatted, err := format.Source([]byte(code.Text()))
	if err != nil {
		panic(err)
	}
	return textOutcome(string(formatted))
}

func (s *Session) who() string {
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(s.declared)) {
		if isHidden(key) {
			continue
		}
		d := s.declared[key]
		line := d.signature + "  // " + d.origin.name
		if d.stale != "" {
			line += ", stale"
		}
		lines = append(lines, line)
	}
	if lines == nil {
		return "Nothing is defined yet."
	}
	return strings.Join(lines, "\n")
}

func (s *Session) reset() {
	var gone []Entry
	for key, d := range s.declared {
		d.binding.Outdate(key + " was removed by %reset")
		s.replace(key, nil)
		gone = append(gone, Entry{Key: key})
	}
	for name := range s.imports {
		gone = append(gone, Entry{Key: name})
	}
	rt.ResetLibraries()
	s.python.Reset()
	clear(s.imports)
	clear(s.bindings)
	s.write(gone)
}
