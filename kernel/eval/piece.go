package eval

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/internal/cellwatch"
	"github.com/loopbook/loopbook/kernel/packages"
	"github.com/loopbook/loopbook/loop"
)

// An origin is the text of a cell, or as much of it as survived a restart.
type origin struct {
	name        string // "In[3]"
	text        string
	firstLine   int
	lineStarts  []int
	isProgram   bool // it declares func main
	standsAlone bool // and it has a package clause
	isSealed    bool

	main       *mainBody
	steps      []step
	scheduling *scheduling
}

func newOrigin(name, text string, firstLine int) *origin {
	o := &origin{name: name, text: text, firstLine: firstLine, lineStarts: []int{0}, isSealed: cellwatch.Sealed.Load() != nil}
	for line := range strings.Lines(text) {
		if strings.HasSuffix(line, "\n") {
			o.lineStarts = append(o.lineStarts, o.lineStarts[len(o.lineStarts)-1]+len(line))
		}
	}
	return o
}

// locate returns the line that holds offset, and how far into it offset is.
func (o *origin) locate(offset int) (position loop.Position, column int) {
	offset = max(0, min(offset, len(strings.TrimRight(o.text, " \t\n"))))
	index, exact := slices.BinarySearch(o.lineStarts, offset)
	if !exact {
		index--
	}
	source, _, _ := strings.Cut(o.text[o.lineStarts[index]:], "\n")
	return loop.Position{File: o.name, Line: o.firstLine + index, Source: source}, offset - o.lineStarts[index]
}

// A piece is one top-level declaration, or a cell's statements, parsed as a file
// of its own. So it keeps the imports that it was written with.
type piece struct {
	origin  *origin
	start   int // of text, in the origin
	text    string
	imports imports

	file   *ast.File
	lines  *token.File
	prefix int // the bytes of the file that come before text
	owners int // live declarations
}

// parse fills in the file, with the text between opening and closing.
func (p *piece) parse(opening, closing string) []problem {
	var header strings.Builder
	header.WriteString("package main;")
	for _, name := range slices.Sorted(maps.Keys(p.imports)) {
		fmt.Fprintf(&header, "import %s %q;", name[:strings.IndexByte(name+" ", ' ')], p.imports[name])
	}
	header.WriteString(opening + "\n")
	p.prefix = header.Len()
	var err error
	p.file, err = parser.ParseFile(packages.Fset, "", header.String()+p.text+"\n"+closing, parser.SkipObjectResolution)
	p.lines = packages.Fset.File(p.file.FileStart)
	if list, failed := errors.AsType[scanner.ErrorList](err); failed {
		// What follows a syntax error is guesswork.
		first := slices.MinFunc(list, func(a, b *scanner.Error) int { return a.Pos.Offset - b.Pos.Offset })
		return []problem{p.syntaxProblem(first.Pos.Offset-p.prefix, first.Msg)}
	}
	if declarations := p.file.Decls[len(p.imports):]; len(declarations) > 1 {
		return []problem{p.problemAt(declarations[0].End()-1, "syntax error: unexpected }")}
	}
	return nil
}

func (p *piece) syntaxProblem(offset int, message string) problem {
	if offset >= len(p.text) {
		message = strings.NewReplacer("found '}'", "found the end of the cell", "found 'EOF'", "found the end of the cell").Replace(message)
	}
	if message == "expected 1 expression" {
		message += "\n\tGo has no tuples. To see several values, print them: fmt.Println(a, b)"
	}
	return problem{p.origin, p.start + min(offset, len(strings.TrimRight(p.text, " \t\n"))), "syntax error: " + message}
}

func (p *piece) declaration() ast.Decl { return p.file.Decls[len(p.file.Decls)-1] }

func (p *piece) offsetOf(pos token.Pos) int { return p.start + p.lines.Offset(pos) - p.prefix }

func (p *piece) problemAt(pos token.Pos, message string) problem {
	return problem{p.origin, p.offsetOf(pos), message}
}

func (p *piece) position(pos token.Pos) loop.Position {
	position, _ := p.origin.locate(p.offsetOf(pos))
	if p.origin.isSealed {
		position.Source = "..." // a traceback or a picture must not give the check away
	}
	return position
}

func inOrderWritten(a, b *piece) int {
	if a.origin == b.origin {
		return a.start - b.start
	}
	return a.lines.Base() - b.lines.Base()
}

// release frees the piece's positions, unless a live declaration has them.
func (p *piece) release() {
	if p.owners == 0 && p.lines != nil {
		packages.Fset.RemoveFile(p.lines)
	}
}

// identifiers calls visit with each name in node that could be a package-level one.
func identifiers(node ast.Node, visit func(*ast.Ident)) {
	ast.Inspect(node, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			identifiers(node.X, visit)
			return false
		case *ast.Ident:
			visit(node)
		}
		return true
	})
}
