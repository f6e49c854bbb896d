package python

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// Command begins a Python cell.
const Command = "%%python"

// A Cell is Python source, and what its first line asks for.
type Cell struct {
	Name    string // for tracebacks, such as "In[3]"
	Source  string // with the first line blanked, so that lines keep their numbers
	Show    bool   // draw its asyncio run
	Virtual bool   // its event loops skip their waits
	As      string // keep that run under this name
}

// split returns the lines before the first that is not blank, that line's words, and the rest.
func split(text string) (before string, words []string, rest string) {
	code := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
	line, rest, _ := strings.Cut(code, "\n")
	return text[:len(text)-len(code)], strings.Fields(line), rest
}

// IsCell reports whether text is a Python cell.
func IsCell(text string) bool {
	_, words, _ := split(text)
	return len(words) > 0 && words[0] == Command
}

// Parse reads a cell of which [IsCell] is true.
func Parse(name, text string) (Cell, error) {
	before, words, rest := split(strings.ReplaceAll(text, "\r\n", "\n"))
	c := Cell{Name: name, Source: strings.Repeat("\n", strings.Count(before, "\n")+1) + rest}
	options := flag.NewFlagSet(Command, flag.ContinueOnError)
	options.SetOutput(io.Discard)
	options.BoolVar(&c.Show, "show", false, "")
	options.BoolVar(&c.Virtual, "virtual", false, "")
	options.StringVar(&c.As, "as", "", "")
	err := options.Parse(words[1:])
	if err == nil && options.NArg() > 0 {
		err = errors.New("code begins on the next line, and a name is one word")
	}
	if err != nil {
		return c, fmt.Errorf("the first line must read %s [--show] [--virtual] [--as NAME]: %w", Command, err)
	}
	c.As = strings.Trim(c.As, `"'`)
	return c, nil
}
