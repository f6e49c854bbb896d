package cell

import (
	"fmt"
	"go/format"
	"strings"
)

// A SyntaxError is at a byte offset of a cell.
type SyntaxError struct {
	Offset  int
	Message string
}

func (e *SyntaxError) Error() string { return "syntax error: " + e.Message }

// Format lays out a cell as gofmt does, and leaves its commands as they are. gofmt
// takes declarations or statements but not both, so it is given a run of each at a time.
func Format(source string, commands []Command) (string, error) {
	var formatted strings.Builder
	done := 0 // the end of what was last written
	write := func(start, end int, text string) {
		if text == "" {
			return
		}
		start = end - len(strings.TrimLeft(source[start:end], " \t\n"))
		if formatted.Len() > 0 {
			formatted.WriteString(strings.Repeat("\n", min(max(strings.Count(source[done:start], "\n"), 1), 2)))
		}
		formatted.WriteString(text)
		done = len(strings.TrimRight(source[:end], " \t\n"))
	}
	from := 0
	for _, c := range append(commands[:len(commands):len(commands)], Command{Start: len(source), End: len(source)}) {
		for _, chunk := range Split(source[from:c.Start]) {
			if err := syntaxError(chunk.Kind, source[from+chunk.Start:from+chunk.End]); err != nil {
				return "", &SyntaxError{from + chunk.Start + err.Pos.Offset, err.Msg}
			}
		}
		for _, run := range runsOf(source[from:c.Start]) {
			text, err := formatRun(run.Kind, source[from+run.Start:from+run.End])
			if err != nil {
				return "", &SyntaxError{from + run.Start, fmt.Sprint("gofmt cannot read this part of the cell: ", err)}
			}
			write(from+run.Start, from+run.End, text)
		}
		write(c.Start, c.End, strings.TrimSpace(source[c.Start:c.End]))
		from = c.End
	}
	return formatted.String(), nil
}

// runsOf covers code with runs of statements, and runs of what a file may hold. A constant, type or variable fits in either.
func runsOf(code string) []Chunk {
	runs, all := []Chunk{{}}, Scan(code)
	for i, chunk := range Split(code) {
		switch last := &runs[len(runs)-1]; {
		case i == 0:
			last.Kind = chunk.Kind
		case chunk.Kind == Const || chunk.Kind == Type || chunk.Kind == Var:
			if last.Kind <= Import {
				last.Kind = Func // an import cannot follow
			}
		case chunk.Kind == Statement && last.Kind > Import && last.Kind != Func, chunk.Kind != Statement && last.Kind <= chunk.Kind:
			last.Kind = chunk.Kind
		default:
			last.End = docStart(code, all, chunk.Start)
			runs = append(runs, Chunk{Kind: chunk.Kind, Start: last.End})
		}
	}
	runs[len(runs)-1].End = len(code)
	return runs
}

func formatRun(kind Kind, text string) (string, error) {
	opening := ""
	if kind == Statement {
		opening = "_()\n\n" // or a leading function literal is taken for a declaration
	}
	formatted, err := format.Source([]byte(opening + strings.TrimSpace(text) + "\n"))
	return strings.TrimSpace(strings.TrimPrefix(string(formatted), opening)), err
}
