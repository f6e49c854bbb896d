package eval

import (
	"cmp"
	"fmt"
	"go/ast"
	"maps"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/internal/python"
	"github.com/loopbook/loopbook/kernel/assist"
	"github.com/loopbook/loopbook/kernel/cell"
)

// Complete offers names for the cursor, a byte offset.
func (s *Session) Complete(source string, cursor int) Completion {
	if !isGo(source) {
		return Completion{Start: cursor, End: cursor}
	}
	found := assist.Complete(s.context(), source, cursor)
	completion := Completion{Start: found.Start, End: found.End}
	for _, name := range found.Matches {
		completion.Matches = append(completion.Matches, Match(name))
	}
	return completion
}

// Inspect explains the name at the cursor, a byte offset.
func (s *Session) Inspect(source string, cursor int) (text string, found bool) {
	if !isGo(source) {
		return "", false
	}
	return assist.Inspect(s.context(), source, cursor)
}

// IsComplete says whether a console should run source, or else how to indent its next line.
func (s *Session) IsComplete(source string) (state Completeness, indent string) {
	if python.IsCell(source) {
		return pythonCompleteness(source)
	}
	found, indent := cell.Completeness(source)
	return map[cell.State]Completeness{cell.Complete: Complete, cell.Incomplete: Incomplete, cell.Invalid: Invalid}[found], indent
}

func (s *Session) context() assist.Context {
	return assist.Context{Names: s.names, Prelude: s.prelude, Magics: magicNames()}
}

func (s *Session) names() (names []assist.Name) {
	for key, d := range s.declared {
		if _, isMethod := receiverOf(key); !isMethod && !isHidden(key) {
			names = append(names, assist.Name{Text: key, Kind: d.kind.noun(), Signature: d.signature})
		}
	}
	for name, path := range s.imports {
		if !strings.HasPrefix(name, ".") {
			names = append(names, assist.Name{Text: name, Kind: "module", Signature: fmt.Sprintf("package %s (%q)", name, path)})
		}
	}
	return names
}

// prelude writes out the declarations of names, and those that they lead to.
func (s *Session) prelude(names []string) string {
	needed, reached, texts := imports{}, map[string]bool{}, map[*piece]string{}
	for name := range s.imports {
		if strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}
	for ; len(names) > 0; names = names[1:] {
		if path, imported := s.imports[names[0]]; imported {
			needed[names[0]] = path
		}
		d := s.declared[names[0]]
		if d == nil || reached[d.key] {
			continue
		}
		reached[d.key], texts[d.piece] = true, d.piece.text
		names = slices.AppendSeq(names, maps.Keys(s.methods[d.key]))
		if d.variable != nil {
			texts[d.piece], names = "var "+d.key+" "+d.variable.readable, append(names, d.variable.mentions...)
			maps.Copy(needed, d.variable.imports)
			continue
		}
		maps.Copy(needed, d.piece.imports)
		syntax := d.spec()
		if f := d.function(); f != nil {
			header := *f
			header.Body, syntax = nil, &header
			texts[d.piece] = d.piece.text[:d.piece.offsetOf(f.Type.End())-d.piece.start]
		}
		identifiers(syntax, func(name *ast.Ident) { names = append(names, name.Name) })
	}
	var source strings.Builder
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		if !reached[name] {
			fmt.Fprintf(&source, "import %s %q\n", strings.Fields(name)[0], needed[name])
		}
	}
	// A group may still spell a name that has been redefined, and the first one counts.
	newestFirst := func(a, b *piece) int { return cmp.Compare(b.age(), a.age()) }
	for _, p := range slices.SortedFunc(maps.Keys(texts), newestFirst) {
		source.WriteString("\n" + texts[p] + "\n")
	}
	return source.String()
}

// age orders pieces by when they were parsed. A variable's may not have been yet.
func (p *piece) age() uint {
	if p.lines == nil {
		return ^uint(0)
	}
	return uint(p.lines.Base())
}
