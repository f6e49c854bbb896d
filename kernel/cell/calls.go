package cell

import (
	"go/token"
	"slices"
	"strconv"
)

// A Call is a call of a function of package tutorial.
type Call struct {
	Text string
	// ID names its exercise, if a literal does: as the first argument, or as a field ID.
	ID string
}

// TutorialCalls returns the calls of the functions with these names. It reads
// tokens, because a learner's cell need not parse.
func TutorialCalls(source string, names ...string) (calls []Call) {
	code := slices.DeleteFunc(Scan(source), func(t Token) bool { return t.Kind == token.COMMENT })
	text := func(t Token) string { return source[t.Start:t.End] }
	for i := 0; i+3 < len(code); i++ {
		if text(code[i]) != "tutorial" || code[i+1].Kind != token.PERIOD || code[i+3].Kind != token.LPAREN ||
			!slices.Contains(names, text(code[i+2])) {
			continue
		}
		var call Call
		for j, depth := i+3, 0; j < len(code) && (j == i+3 || depth > 0); j++ {
			depth += code[j].Nesting()
			call.Text = source[code[i].Start:code[j].End]
			if literal, err := strconv.Unquote(text(code[j])); code[j].Kind == token.STRING && err == nil {
				isID := j == i+4 || depth == 2 && text(code[j-2])+text(code[j-1]) == "ID:"
				if isID && (j+1 == len(code) || code[j+1].Kind != token.ADD) {
					call.ID = literal
				}
			}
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
