package assist

import (
	"go/token"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/loopbook/loopbook/kernel/cell"
)

// tidy blanks what would stop the parser or make it drop code, and keeps every
// offset: magics, stray characters, and go or defer before an unfinished call.
func tidy(source string) string {
	_, source = cell.Commands(source, mayBeGo)
	code := []byte(source)
	for _, t := range cell.Scan(source) {
		if t.Kind == token.ILLEGAL || t.Kind == token.GO || t.Kind == token.DEFER {
			copy(code[t.Start:t.End], strings.Repeat(" ", t.End-t.Start))
		}
	}
	return string(code)
}

// mayBeGo lets a last line such as !do be completed.
func mayBeGo(_, rest string) bool { return !strings.Contains(strings.TrimSpace(rest), "\n") }

// magicAt returns the magic whose name holds cursor.
func magicAt(source string, cursor int) (cell.Command, bool) {
	commands, _ := cell.Commands(source, mayBeGo)
	for _, c := range commands {
		if source[c.Start] == '%' && c.Start <= cursor && cursor <= c.Start+len(c.Name) {
			return c, true
		}
	}
	return cell.Command{}, false
}

// clamp moves cursor into source, and to the start of a character.
func clamp(source string, cursor int) int {
	cursor = max(0, min(cursor, len(source)))
	for 0 < cursor && cursor < len(source) && !utf8.RuneStart(source[cursor]) {
		cursor--
	}
	return cursor
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// wordAt returns the extent of the letters and digits around cursor.
func wordAt(source string, cursor int) (start, end int) {
	return len(strings.TrimRightFunc(source[:cursor], isWordRune)), len(source) - len(strings.TrimLeftFunc(source[cursor:], isWordRune))
}

// literalAt returns the comment or literal that a name typed at cursor would become part of.
func literalAt(source string, cursor int) (cell.Token, bool) {
	for _, t := range cell.Scan(source[:cursor] + "x") {
		if t.Start < cursor && cursor <= t.End && (t.Kind == token.COMMENT || t.Kind.IsLiteral() && t.Kind != token.IDENT) {
			return t, true
		}
	}
	return cell.Token{}, false
}

// chunkAt returns the chunk that holds the byte at offset.
func chunkAt(chunks []cell.Chunk, offset int) (cell.Chunk, bool) {
	for _, chunk := range chunks {
		if chunk.Start <= offset && offset < chunk.End {
			return chunk, true
		}
	}
	return cell.Chunk{}, false
}

// openCalls returns where the name ends of each call that is open at cursor, the innermost last.
func openCalls(source string, cursor int) []int {
	var open []int // for every open bracket, the end of the name before it, or -1
	name := -1
	for _, t := range cell.Scan(source[:cursor]) {
		switch {
		case t.Kind == token.IDENT:
			name = t.End
			continue
		case t.Nesting() > 0:
			if t.Kind == token.LBRACE {
				name = -1
			}
			open = append(open, name)
		case t.Nesting() < 0 && len(open) > 0:
			name, open = open[len(open)-1], open[:len(open)-1]
			if t.Kind == token.RBRACK {
				continue // type arguments, as in f[int](
			}
		}
		name = -1
	}
	var calls []int
	for _, end := range open {
		if end >= 0 {
			calls = append(calls, end)
		}
	}
	return calls
}
