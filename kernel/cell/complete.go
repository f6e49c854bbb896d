package cell

import (
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// A State says whether a console should run what has been typed.
type State string

// The answers of Completeness.
const (
	Complete   State = "complete"
	Incomplete State = "incomplete"
	Invalid    State = "invalid"
)

// Completeness judges source by its syntax. If more must follow, indent is what
// the next line should start with.
func Completeness(source string) (state State, indent string) {
	if _, body, ok := Verbatim(source); ok && strings.HasSuffix(body, "\n") {
		return Complete, "" // at its first empty line
	} else if ok {
		return Incomplete, ""
	}
	commands, source := Commands(Clean(source), LooksLikeGo)
	if n := len(commands); n > 0 && strings.TrimSpace(source[commands[n-1].End:]) == "" {
		if last := commands[n-1]; strings.HasPrefix(last.Name, "%%") || strings.HasSuffix(last.Args, `\`) {
			return Incomplete, ""
		}
	}
	tokens := Scan(source)
	if len(tokens) > 0 && endsInsideText(source, tokens) {
		return Incomplete, ""
	}
	tokens = slices.DeleteFunc(tokens, func(t Token) bool { return t.Kind == token.COMMENT })
	depth := 0
	for _, t := range tokens {
		if depth += t.Nesting(); depth < 0 || t.Kind == token.ILLEGAL || isOpenQuote(source, t) {
			return Invalid, ""
		}
	}
	if _, _, advised := Advice(source); advised && depth == 0 {
		return Invalid, ""
	}
	if depth > 0 || len(tokens) > 0 && tokens[len(tokens)-1].Kind != token.SEMICOLON {
		return Incomplete, strings.Repeat("\t", max(depth, 1))
	}
	if _, failed := firstError(source); failed {
		return Invalid, ""
	}
	return Complete, ""
}

// endsInsideText reports whether a raw string or a block comment is still open.
func endsInsideText(source string, tokens []Token) bool {
	return slices.ContainsFunc(tokens, func(t Token) bool {
		text := source[t.Start:t.End]
		return strings.HasPrefix(text, "`") && !strings.HasSuffix(text[1:], "`") ||
			strings.HasPrefix(text, "/*") && !strings.HasSuffix(text[2:], "*/")
	})
}

func isOpenQuote(source string, t Token) bool {
	text := source[t.Start:t.End]
	return (t.Kind == token.STRING || t.Kind == token.CHAR) && !strings.HasSuffix(text[1:], text[:1])
}

// firstError returns the offset of the first syntax error in source.
func firstError(source string) (offset int, failed bool) {
	for _, chunk := range Split(source) {
		if err := syntaxError(chunk.Kind, source[chunk.Start:chunk.End]); err != nil {
			return chunk.Start + err.Pos.Offset, true
		}
	}
	return 0, false
}

// syntaxError parses one chunk. The error's offset counts from the start of text.
func syntaxError(kind Kind, text string) *scanner.Error {
	before, after := "package p;", ""
	switch kind {
	case Package:
		before = ""
	case Statement:
		before, after = before+"func _() {", "\n}"
	}
	_, err := parser.ParseFile(token.NewFileSet(), "", before+text+after, parser.SkipObjectResolution)
	list, ok := errors.AsType[scanner.ErrorList](err)
	if !ok {
		return nil
	}
	list[0].Pos.Offset = min(max(list[0].Pos.Offset-len(before), 0), len(text))
	return list[0]
}
