// Package generator writes small random Go programs. Each one compiles, ends,
// and prints only what the language defines, apart from addresses.
//
// Go leaves open the order of a variable's read, a panic and a call within one
// statement. So an expression here changes no variable and cannot panic: its only
// effect is to print, from calls, whose order is defined. Changes and panics are
// statements of their own.
package generator

import (
	_ "embed"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Program is the declarations and statements that one seed gives. The names
// that it declares end in its seed, so that many programs fit in one package.
type Program struct {
	seed                     uint64
	declarations, statements []string // for the compiler
	cells                    []string // that do the same, if there are many
}

// Cells returns the program as a notebook. For every fourth seed that is one cell, with
// a main function or with loose statements. A cell that prints StopLine must be stopped.
func (p *Program) Cells() []string {
	own := slices.Concat(p.declarations, p.statements)
	shared := preludeFor(strings.Join(own, "\n"))
	switch {
	case p.cells != nil:
		return slices.Concat([]string{strings.Join(shared, "\n")}, p.cells)
	case p.seed%8 == 0:
		return []string{file(slices.Concat(shared, p.declarations, []string{plainFunc("main", p.statements)}))}
	}
	return []string{strings.Join(slices.Concat(shared, own), "\n")}
}

// Batch returns one Go file that runs programs[i] when it is given the argument i.
func Batch(programs []*Program) string {
	var declarations []string
	var mains strings.Builder
	for i, p := range programs {
		name := fmt.Sprint("main_", p.seed)
		declarations = append(append(declarations, p.declarations...), plainFunc(name, p.statements))
		fmt.Fprintf(&mains, "\"%d\": %s,\n", i, name)
	}
	declarations = append(declarations, "func main() { map[string]func(){\n"+mains.String()+"}[os.Args[1]]() }")
	return file(append(preludeFor(strings.Join(declarations, "\n")), declarations...))
}

func plainFunc(name string, statements []string) string {
	return "func " + name + "() {\n" + strings.Join(statements, "\n") + "\n}"
}

// file adds the package clause and the imports.
func file(declarations []string) string {
	body := strings.Join(declarations, "\n\n")
	source := "package main\n\n"
	for _, name := range strings.Fields("cmp context errors fmt iter maps os reflect slices strings sync sync/atomic time") {
		if strings.Contains(body, path.Base(name)+".") {
			source += fmt.Sprintf("import %q\n", name)
		}
	}
	return source + "\n" + body + "\n"
}

// tidy indents a declaration or statement, for whoever has to read a failure.
func tidy(source string) string {
	if formatted, err := format.Source([]byte(source)); err == nil {
		return strings.TrimSpace(string(formatted))
	}
	return source
}

//go:embed prelude/prelude.go
var preludeSource string

// A helper is a declaration of the prelude.
type helper struct {
	name   *regexp.Regexp // of what it declares, or of its receiver
	source string
}

var helpers = sync.OnceValue(func() (all []helper) {
	parsed, err := parser.ParseFile(token.NewFileSet(), "", preludeSource, 0)
	if err != nil {
		panic(err) // it is also compiled
	}
	exported := regexp.MustCompile(`\b[A-Z]\w+`)
	for _, decl := range parsed.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.IMPORT {
			continue
		}
		source := preludeSource[decl.Pos()-parsed.FileStart : decl.End()-parsed.FileStart]
		all = append(all, helper{regexp.MustCompile(exported.FindString(source) + `\b`), source})
	}
	return all
})

// preludeFor returns the helpers that source uses. Each uses only earlier ones.
func preludeFor(source string) (used []string) {
	for _, h := range slices.Backward(helpers()) {
		if h.name.MatchString(source) || slices.ContainsFunc(used, h.name.MatchString) {
			used = append(used, h.source)
		}
	}
	slices.Reverse(used)
	return used
}
