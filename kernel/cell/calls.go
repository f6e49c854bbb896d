package cell

import (
	"go/token"
	"slices"
	"strconv"
	"strings"
)

// A Call is a call of a function of package tutorial.
type Call struct {
	ID    string   // its first argument, if that is a literal
	Names []string // the identifiers among its arguments
	Last  Token    // its last argument, if that is a string literal
}

// A reader goes by tokens, because a learner's cell need not parse, and may be Python.
type reader struct {
	source string
	code   []Token
}

func read(source string) reader {
	return reader{source, slices.DeleteFunc(Scan(source), func(t Token) bool {
		return t.Kind == token.COMMENT
	})}
}

func (r reader) text(i int) string {
	if i < 0 || i >= len(r.code) {
		return ""
	}
	return r.source[r.code[i].Start:r.code[i].End]
}

// isTutorial reports whether tutorial.NAME begins at i, for one of names, outside a comment of Python's.
func (r reader) isTutorial(i int, names ...string) bool {
	if r.text(i) != "tutorial" || r.text(i+1) != "." || !slices.Contains(names, r.text(i+2)) {
		return false
	}
	before := r.source[:r.code[i].Start]
	return !strings.HasPrefix(strings.TrimSpace(before[strings.LastIndex(before, "\n")+1:]), "#")
}

// literal returns the string at i, unless something is added to it.
func (r reader) literal(i int) (value string, ok bool) {
	text := r.text(i)
	if len(text) > 1 && text[0] == '\'' && text[len(text)-1] == '\'' {
		text = `"` + text[1:len(text)-1] + `"`
	}
	value, err := strconv.Unquote(text)
	if err != nil || r.text(i+1) == "+" {
		return "", false
	}
	return value, true
}

// closer returns the index of the token that closes the bracket at i, or else the last.
func (r reader) closer(i int) int {
	for depth := r.code[i].Nesting(); depth > 0 && i+1 < len(r.code); depth += r.code[i].Nesting() {
		i++
	}
	return i
}

// TutorialCalls returns the calls of the functions with these names.
func TutorialCalls(source string, names ...string) (calls []Call) {
	r := read(source)
	for i := range r.code {
		if !r.isTutorial(i, names...) || r.text(i+3) != "(" {
			continue
		}
		var call Call
		call.ID, _ = r.literal(i + 4)
		end := r.closer(i + 3)
		for j := i + 4; j < end; j++ {
			if r.code[j].Kind == token.IDENT && r.text(j-1) != "." {
				call.Names = append(call.Names, r.text(j))
			}
		}
		if r.text(end-1) == "," {
			end--
		}
		if end-1 > i+4 && r.code[end-1].Kind == token.STRING {
			call.Last = r.code[end-1]
		}
		calls = append(calls, call)
	}
	return calls
}

// HandIns returns the calls that have an exercise judged.
func HandIns(source string) []Call { return TutorialCalls(source, "Check", "Predict", "Answer") }

// IDs returns the exercises that calls name.
func IDs(calls []Call) (ids []string) {
	for _, call := range calls {
		if call.ID != "" && !slices.Contains(ids, call.ID) {
			ids = append(ids, call.ID)
		}
	}
	return ids
}
