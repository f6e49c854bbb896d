// Package cell reads the text of a cell, which mixes imports, declarations and
// statements, and may be unfinished or not Go at all.
package cell

import (
	"go/scanner"
	"go/token"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Token is a Go token and the bytes that it covers. A semicolon that stands
// for the end of a line covers none.
type Token struct {
	Kind       token.Token
	Start, End int
}

// Scan returns the tokens of source, comments and illegal characters included.
func Scan(source string) []Token { return slices.Collect(tokensOf(source, []byte(source))) }

// tokensOf scans source, which text spells too.
func tokensOf(source string, text []byte) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		file := token.NewFileSet().AddFile("", -1, len(source))
		var s scanner.Scanner
		s.Init(file, text, nil, scanner.ScanComments)
		for {
			pos, kind, literal := s.Scan()
			start := file.Offset(pos)
			if kind == token.EOF || !yield(Token{kind, start, start + width(source[start:], kind, literal)}) {
				return
			}
		}
	}
}

// width measures the token at the start of rest. The scanner's text for it may
// have lost carriage returns or gained a replacement character.
func width(rest string, kind token.Token, text string) int {
	through := func(from int, closer string) int {
		if i := strings.Index(rest[from:], closer); i >= 0 {
			return from + i + len(closer)
		}
		return len(rest)
	}
	switch {
	case kind == token.SEMICOLON && text == "\n":
		return 0
	case kind == token.ILLEGAL:
		_, size := utf8.DecodeRuneInString(rest)
		return size
	case kind == token.STRING && rest[0] == '`':
		return through(1, "`")
	case kind == token.COMMENT && rest[1] == '*':
		return through(2, "*/")
	case kind == token.COMMENT:
		line, _, _ := strings.Cut(rest, "\n")
		return len(line)
	case text == "":
		return len(kind.String())
	}
	return len(text)
}

// Nesting is +1 for an opening bracket, -1 for a closing one, and otherwise 0.
func (t Token) Nesting() int {
	switch t.Kind {
	case token.LPAREN, token.LBRACK, token.LBRACE:
		return +1
	case token.RPAREN, token.RBRACK, token.RBRACE:
		return -1
	}
	return 0
}

// Clean undoes what copying from a web page does to code: CRLF line ends,
// byte-order marks, and unusual spaces outside literals. Lines keep their numbers.
func Clean(source string) string {
	source = strings.TrimLeft(strings.ReplaceAll(source, "\r\n", "\n"), "\uFEFF")
	if !strings.ContainsFunc(source, func(r rune) bool { return plain(r) != r }) {
		return source
	}
	var cleaned strings.Builder
	done := 0
	for _, t := range Scan(source) {
		text := source[t.Start:t.End]
		switch {
		case t.Kind == token.ILLEGAL && utf8.ValidString(text):
			text = strings.Map(plain, text)
		case t.Kind == token.COMMENT:
			text = strings.ReplaceAll(text, "\uFEFF", "")
		default:
			continue
		}
		cleaned.WriteString(source[done:t.Start] + text)
		done = t.End
	}
	return cleaned.String() + source[done:]
}

// plain maps an unusual space to an ordinary one, and an invisible one to nothing.
func plain(r rune) rune {
	switch {
	case r == '\uFEFF', r == '\u2060', r == '\u00AD', '\u200B' <= r && r <= '\u200F':
		return -1
	case r >= utf8.RuneSelf && unicode.IsSpace(r):
		return ' '
	}
	return r
}
