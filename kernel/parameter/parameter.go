// Package parameter reads and writes the cell that gives a notebook's parameters other values.
//
// papermill cannot write Go, so the cell is the one that it writes for Python:
//
//	# Parameters
//	workers = 8
//	names = ["ana", "ben"]
package parameter

import (
	"errors"
	"fmt"
	"go/token"
	"strconv"
	"strings"

	"github.com/loopbook/loopbook/kernel/cell"
)

const heading = "# Parameters\n"

// An Assignment is one parameter, at a byte offset of its cell.
type Assignment struct {
	Name   string
	Value  Value
	Offset int
}

// A Value is a literal of Python or JSON. It has no Go type yet.
type Value struct {
	kind        kind
	text        string
	keys, items []Value
}

type kind int

const (
	text kind = iota
	number
	boolean
	none
	list
	dictionary
)

// Cell returns the cell for arguments of the form NAME=VALUE, and their names. Each value goes as
// text, which is read once its parameter's type is known.
func Cell(arguments []string) (source string, names []string, err error) {
	source = heading
	for _, argument := range arguments {
		name, value, ok := strings.Cut(argument, "=")
		if !ok || !token.IsIdentifier(name) {
			return "", nil, fmt.Errorf("%q is not a parameter; write NAME=VALUE, as in -p workers=8", argument)
		}
		source, names = source+name+" = "+strconv.Quote(value)+"\n", append(names, name)
	}
	return source, names, nil
}

// Parse reads a cell of parameters. It reports false for any other.
func Parse(source string) (assignments []Assignment, ok bool) {
	if !strings.HasPrefix(source, heading) {
		return nil, false
	}
	for r := newReader(cell.Blank(source, 0, len(heading))); len(r.tokens) > 0; {
		a := Assignment{Offset: r.tokens[0].Start}
		if a.Name = r.next(); !token.IsIdentifier(a.Name) || !r.take("=") {
			return nil, false
		}
		if a.Value, ok = r.value(); !ok {
			return nil, false
		}
		assignments = append(assignments, a)
	}
	return assignments, true
}

// A reader uses Go's scanner, whose tokens are near enough to Python's.
type reader struct {
	source string
	tokens []cell.Token
}

func newReader(source string) *reader {
	r := &reader{source: source}
	for _, t := range cell.Scan(source) {
		if t.Start < t.End {
			r.tokens = append(r.tokens, t)
		}
	}
	return r
}

func (r *reader) next() string {
	if len(r.tokens) == 0 {
		return ""
	}
	t := r.tokens[0]
	r.tokens = r.tokens[1:]
	return r.source[t.Start:t.End]
}

func (r *reader) take(word string) bool {
	before := r.tokens
	if r.next() != word {
		r.tokens = before
		return false
	}
	return true
}

func (r *reader) value() (Value, bool) {
	switch word := r.next(); {
	case word == "":
		return Value{}, false
	case word == "[":
		return r.items(list, "]")
	case word == "{":
		return r.items(dictionary, "}")
	case word == "(", word == "float" && r.take("("): // the formatter black wraps a long value; float("inf")
		v, ok := r.value()
		if word == "float" {
			v.kind = number
		}
		return v, ok && r.take(")")
	case word == "-":
		v, ok := r.value()
		return Value{kind: number, text: "-" + v.text}, ok && v.kind == number
	case word == "True", word == "False", word == "true", word == "false":
		return Value{kind: boolean, text: strings.ToLower(word)}, true
	case word == "None", word == "null":
		return Value{kind: none, text: word}, true
	case word[0] == '"', word[0] == '\'':
		unquoted, err := unquote(word)
		return Value{text: unquoted}, err == nil
	default:
		_, err := strconv.ParseFloat(word, 64)
		return Value{kind: number, text: word}, err == nil
	}
}

func (r *reader) items(of kind, closing string) (Value, bool) {
	v := Value{kind: of}
	for !r.take(closing) {
		item, ok := r.value()
		if of == dictionary {
			if v.keys = append(v.keys, item); !ok || !r.take(":") {
				return v, false
			}
			item, ok = r.value()
		}
		if v.items = append(v.items, item); !ok || !r.take(",") {
			return v, ok && r.take(closing)
		}
	}
	return v, true
}

// unquote differs from Go's in that \xe9 is a character, not a byte.
func unquote(quoted string) (string, error) {
	rest, closed := strings.CutSuffix(quoted[1:], quoted[:1])
	if !closed {
		return "", errors.New("the quote is not closed")
	}
	var runes []rune
	for rest != "" {
		r, _, tail, err := strconv.UnquoteChar(rest, quoted[0])
		if err != nil {
			return "", err
		}
		runes, rest = append(runes, r), tail
	}
	return string(runes), nil
}
