package cell

import (
	"go/token"
	"slices"
	"strings"
)

// A Kind says what a chunk holds.
type Kind int

// The kinds of chunk.
const (
	Package Kind = iota
	Import
	Const
	Type
	Var
	Func // a function or a method, but not a function literal
	Statement
)

// A Chunk is one top-level clause, declaration or statement, from byte Start up
// to End. It includes a declaration's doc comment, but no final semicolon.
type Chunk struct {
	Kind       Kind
	Start, End int
}

// Split divides source into chunks. It never fails: what is not Go becomes a
// statement, and an unclosed bracket takes the rest of the source.
func Split(source string) []Chunk {
	all := Scan(source)
	code := slices.DeleteFunc(slices.Clone(all), func(t Token) bool { return t.Kind == token.COMMENT })
	var chunks []Chunk
	for len(code) > 0 {
		if code[0].Kind == token.SEMICOLON {
			code = code[1:]
			continue
		}
		kind := kindOf(code)
		n := extent(source, kind, code)
		chunk := Chunk{kind, code[0].Start, code[n-1].End}
		if kind != Statement {
			chunk.Start = docStart(source, all, chunk.Start)
		}
		chunks, code = append(chunks, chunk), code[n:]
	}
	return chunks
}

func kindOf(code []Token) Kind {
	switch code[0].Kind {
	case token.PACKAGE:
		return Package
	case token.IMPORT:
		return Import
	case token.CONST:
		return Const
	case token.TYPE:
		return Type
	case token.VAR:
		return Var
	case token.FUNC:
		if declaresFunc(code[1:]) {
			return Func
		}
	}
	return Statement
}

// declaresFunc looks at what follows the word func. In func (a T) B(, B names a
// method; in func (a T) B {, it is the result of a literal.
func declaresFunc(code []Token) bool {
	if !startsWith(code, token.LPAREN) {
		return true
	}
	if code = skipBrackets(code); !startsWith(code, token.IDENT) {
		return false
	}
	if code = code[1:]; startsWith(code, token.LBRACK) {
		code = skipBrackets(code)
	}
	return startsWith(code, token.LPAREN)
}

func startsWith(code []Token, kinds ...token.Token) bool {
	return len(code) > 0 && slices.Contains(kinds, code[0].Kind)
}

// skipBrackets returns what follows the bracket that closes code[0].
func skipBrackets(code []Token) []Token {
	depth := 0
	for i, t := range code {
		if depth += t.Nesting(); depth == 0 {
			return code[i+1:]
		}
	}
	return nil
}

// extent counts the tokens of the chunk that starts code.
func extent(source string, kind Kind, code []Token) int {
	depth, headerSemicolons := 0, 0
	for i, t := range code {
		if depth = max(0, depth+t.Nesting()); depth > 0 {
			continue
		}
		switch t.Kind {
		case token.IF, token.SWITCH:
			headerSemicolons = 1
		case token.FOR:
			headerSemicolons = 2
		case token.SEMICOLON:
			afterBrace, rest := code[i-1].Kind == token.RBRACE, code[i+1:]
			switch {
			case kind == Func && !afterBrace && startsWith(rest, token.LBRACE):
				// A body on the next line is a mistake that the parser names well.
			case headerSemicolons == 0 || len(rest) == 0 || startsWith(rest, token.IMPORT, token.CONST, token.TYPE, token.VAR):
				return i
			case afterBrace && (t.Start == t.End || syntaxError(Statement, source[code[0].Start:t.Start]) == nil):
				return i // the brace closed the body, not a literal in the header
			default:
				headerSemicolons--
			}
		}
	}
	return len(code)
}

// docStart returns where the comments begin that stand directly above offset,
// on lines of their own.
func docStart(source string, all []Token, offset int) int {
	i, _ := slices.BinarySearchFunc(all, offset, func(t Token, offset int) int { return t.Start - offset })
	for i--; i >= 0 && all[i].Kind == token.COMMENT; i-- {
		comment := all[i]
		before := strings.TrimRight(source[:comment.Start], " \t")
		if strings.Count(source[comment.End:offset], "\n") > 1 || before != "" && !strings.HasSuffix(before, "\n") {
			break
		}
		offset = comment.Start
	}
	return offset
}
