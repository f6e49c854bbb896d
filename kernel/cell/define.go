package cell

import (
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

// Defines reports whether source calls tutorial.Define, or builds an exercise for it.
func Defines(source string) bool {
	r := read(source)
	for i := range r.code {
		if r.isTutorial(i, "Define") || r.isTutorial(i, "Exercise") && r.text(i+3) == "{" {
			return true
		}
	}
	return false
}

// A Definition is what literals say of a tutorial.Exercise.
type Definition struct{ ID, Starter, Solution string }

// Definitions returns the exercises that source builds with a literal ID.
func Definitions(source string) (found []Definition) {
	r := read(source)
	for i := range r.code {
		switch {
		case !r.isTutorial(i, "Exercise") || r.text(i+3) != "{":
		case r.text(i-1) != "]":
			found = append(found, r.definition(i+3))
		default: // a slice of them
			for j, end := i+4, r.closer(i+3); j < end; j = r.closer(j) + 1 {
				if r.text(j) == "{" {
					found = append(found, r.definition(j))
				}
			}
		}
	}
	return slices.DeleteFunc(found, func(d Definition) bool { return d.ID == "" })
}

func (r reader) definition(brace int) (d Definition) {
	for i, end := brace+1, r.closer(brace); i < end; i = r.closer(i) + 1 {
		switch r.text(i) + r.text(i+1) {
		case "ID:":
			d.ID, _ = r.literal(i + 2)
		case "Starter:":
			d.Starter, _ = r.literal(i + 2)
		case "Solution:":
			d.Solution, _ = r.literal(i + 2)
		}
	}
	return d
}

// A Piece is the text of a chunk, with the names that it gives and takes.
type Piece struct {
	Chunk
	Text           string
	Declares, Uses []string
}

// Pieces splits source.
func Pieces(source string) (pieces []Piece) {
	for _, chunk := range Split(source) {
		p := Piece{Chunk: chunk, Text: source[chunk.Start:chunk.End]}
		p.Declares = Declares(p.Text)
		text := p.Text
		if chunk.Kind == Statement {
			text = "func _() {" + text + "\n}"
		}
		if file, _ := parser.ParseFile(token.NewFileSet(), "", "package main\n"+text, 0); file != nil {
			for _, name := range file.Unresolved { // the syntax is enough to tell a local name
				p.Uses = append(p.Uses, name.Name)
			}
		}
		pieces = append(pieces, p)
	}
	return pieces
}

// Gives reports whether p declares one of names, or a method of one.
func (p Piece) Gives(names []string) bool {
	return slices.ContainsFunc(p.Declares, func(declared string) bool {
		declared, _, _ = strings.Cut(declared, ".")
		return slices.Contains(names, declared)
	})
}

// Reached returns the pieces that are roots, and those that they use, however indirectly.
func Reached(pieces []Piece, isRoot func(Piece) bool) (reached []Piece) {
	in := make([]bool, len(pieces))
	var used []string
	for grown := true; grown; {
		grown = false
		for i, p := range pieces {
			if !in[i] && (isRoot(p) || p.Gives(used)) {
				in[i], used, grown = true, append(used, p.Uses...), true
			}
		}
	}
	for i, p := range pieces {
		if in[i] {
			reached = append(reached, p)
		}
	}
	return reached
}

// SplitDefinitions divides a cell into what defines its exercises and what the
// learner works on. A declaration that both use is in both. It fails if one
// statement or function does both jobs.
func SplitDefinitions(source string) (definitions, rest string, ok bool) {
	handIns := HandIns(source)
	if handIns == nil {
		return source, "", true
	}
	var answers []string
	for _, call := range handIns {
		answers = append(answers, call.Names...)
	}
	pieces := Pieces(source)
	defines := func(p Piece) bool { return Defines(p.Text) }
	hidden := Reached(pieces, func(p Piece) bool { return p.Kind == Import || defines(p) })
	isHidden := func(p Piece) bool {
		return slices.ContainsFunc(hidden, func(h Piece) bool { return h.Chunk == p.Chunk })
	}
	shown := Reached(pieces, func(p Piece) bool { return p.Kind == Import || !isHidden(p) || HandIns(p.Text) != nil })
	if slices.ContainsFunc(shown, defines) {
		return "", source, false
	}
	rest = source
	for _, p := range slices.Backward(hidden) {
		if p.Kind == Type || !p.Gives(answers) {
			definitions = p.Text + "\n" + definitions
		}
		if !slices.ContainsFunc(shown, func(s Piece) bool { return s.Chunk == p.Chunk }) {
			rest = rest[:p.Start] + strings.TrimLeft(rest[p.End:], "; \t\r\n")
		}
	}
	return definitions, strings.TrimSpace(rest), true
}
