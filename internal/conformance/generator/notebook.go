package generator

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// StopLine is what a cell prints when it will go on until Stop is pressed.
const StopLine = "press Stop\n"

// A part is a declaration, or statements that belong together. No cell divides one.
type part struct {
	text          string
	isDeclaration bool
}

func declarationPart(format string, args ...any) part {
	return part{tidy(fmt.Sprintf(format, args...)), true}
}

func statementPart(format string, args ...any) part {
	return part{tidy(fmt.Sprintf(format, args...)), false}
}

// writeNotebook cuts the program into cells, runs some again and has some stopped.
// It rewrites the program's statements to do what running those cells must do.
func (g *generator) writeNotebook() {
	var parts []part
	for _, text := range g.declarations {
		parts = append(parts, part{text, true})
	}
	first := len(parts)
	for _, text := range g.statements {
		parts = append(parts, part{text, false})
	}
	g.scope = scope{}
	for _, late := range g.lateMethods() {
		first += g.IntN((len(parts)-first)/3 + 1)
		parts = slices.Insert(parts, first, late)
		first++
	}
	parts = delayed(parts, "Grow")

	g.declarations, g.statements = nil, nil
	var earlier [][]part
	for len(parts) > 0 {
		size := min(len(parts), 1+g.IntN(4))
		cell := parts[:size:size]
		parts, earlier = parts[size:], append(earlier, cell)
		if g.oneIn(8) {
			g.runStopped(cell)
		} else {
			g.runCell(cell...)
		}
		if g.oneIn(4) {
			g.runAgain(pick(g, earlier...))
		} else if g.oneIn(20) {
			g.runAgainWhileLocked()
		}
	}
}

// delayed moves the methods of a name down to the first part that needs one.
func delayed(parts []part, method string) []part {
	var rest, waiting []part
	for _, p := range parts {
		if strings.HasPrefix(p.text, "func (") && strings.Contains(p.text, ") "+method+"(") {
			waiting = append(waiting, p)
			continue
		}
		if strings.Contains(p.text, method) {
			rest, waiting = append(rest, waiting...), nil
		}
		rest = append(rest, p)
	}
	return append(rest, waiting...)
}

func source(cell []part) string {
	var texts []string
	for _, p := range cell {
		texts = append(texts, p.text)
	}
	return strings.Join(texts, "\n")
}

func (g *generator) runCell(cell ...part) {
	g.cells = append(g.cells, source(cell))
	g.compile(cell...)
}

// compile adds parts to what the compiler is given.
func (g *generator) compile(parts ...part) {
	for _, p := range parts {
		if p.isDeclaration {
			g.declarations = append(g.declarations, p.text)
		} else {
			g.statements = append(g.statements, p.text)
		}
	}
}

func (g *generator) runAgain(cell []part) {
	g.cells = append(g.cells, source(cell))
	g.compileAgain(cell)
}

var labelName = regexp.MustCompile(`\bL\d+\b`)

// compileAgain repeats parts, with other labels.
func (g *generator) compileAgain(parts []part) {
	for _, p := range parts {
		if !p.isDeclaration || strings.HasPrefix(p.text, "var ") {
			g.statements = append(g.statements, labelName.ReplaceAllString(asAssignments(p.text), g.local("${0}_")))
		}
	}
}

// asAssignments makes statements assign to the variables that they declare, which is
// what declaring them again means in a notebook.
func asAssignments(statements string) string {
	text := "package p; func _() {\n" + statements + "\n}"
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil {
		panic(err)
	}
	between := func(from, to token.Pos) string { return text[from-file.FileStart : to-file.FileStart] }
	var assignments strings.Builder
	for _, stmt := range file.Decls[0].(*ast.FuncDecl).Body.List {
		line := between(stmt.Pos(), stmt.End())
		if assignment, ok := stmt.(*ast.AssignStmt); ok && assignment.Tok == token.DEFINE {
			line = strings.Replace(line, ":=", "=", 1)
		} else if declaration, ok := stmt.(*ast.DeclStmt); ok {
			spec := declaration.Decl.(*ast.GenDecl).Specs[0].(*ast.ValueSpec)
			value := "*new(" + between(spec.Type.Pos(), spec.Type.End()) + ")"
			if spec.Values != nil {
				value = between(spec.Values[0].Pos(), spec.End())
			}
			line = spec.Names[0].Name + " = " + value
		}
		assignments.WriteString(line + "\n")
	}
	return assignments.String()
}

// runStopped runs a cell twice. The first time, it stalls part of the way and is stopped.
func (g *generator) runStopped(cell []part) {
	stalled, name := g.local("stalled"), g.local("s")
	g.runCell(statementPart("%s := false", stalled))
	announce := fmt.Sprintf("%s = true\nfmt.Print(%q)", stalled, StopLine)
	stall := fmt.Sprintf("if !%s {\n%s\n%s\n}", stalled, announce, pick(g, "for n := 0; n >= 0; n |= 1 {\n}", "time.Sleep(time.Hour)"))
	wait := statementPart(pick(g,
		"%[2]s\nfmt.Println(%[1]q)",
		"var %[1]s sync.WaitGroup\n%[1]s.Add(1)\ngo func() {\ndefer %[1]s.Done()\n%[2]s\n}()\n%[1]s.Wait()\nfmt.Println(%[1]q)",
		"var %[1]s sync.Mutex\n%[1]s.Lock()\ngo func() {\ndefer %[1]s.Unlock()\n%[2]s\n}()\n%[1]s.Lock()\nfmt.Println(%[1]q)",
		"%[1]s := make(chan int)\ngo func() {\ndefer close(%[1]s)\n%[1]s <- 1\n%[2]s\n}()\nfor range %[1]s {\n}\nfmt.Println(%[1]q)",
	), name, stall)

	at := g.IntN(len(cell) + 1)
	whole := slices.Insert(slices.Clone(cell), at, wait)
	g.cells = append(g.cells, source(whole), source(whole))
	g.compile(cell[:at]...)
	g.compile(part{text: announce})
	g.compileAgain(cell[:at])
	g.compile(whole[at:]...)
}

// runAgainWhileLocked runs a cell again while the goroutine of its first run holds its
// lock. Each run has variables of its own, as a block would.
func (g *generator) runAgainWhileLocked() {
	lock, count, gate := g.local("mu"), g.local("n"), g.local("gate")
	g.runCell(statementPart("%s := [...]chan int{make(chan int), make(chan int), make(chan int)}", gate))
	declaration := pick(g, "var %s sync.Mutex", "var %s sync.RWMutex", "%s := new(sync.Mutex)", "%s := &struct{ sync.Mutex }{}")
	cell := statementPart(declaration+"\n%[2]s := 0\ngo func() {\n%[1]s.Lock()\n%[3]s[0] <- 0\n<-%[3]s[1]\n%[2]s++\n%[1]s.Unlock()\n%[3]s[2] <- %[2]s\n}()\n<-%[3]s[0]", lock, count, gate)
	for range 2 {
		g.cells = append(g.cells, cell.text)
		g.compile(part{text: "{\n" + cell.text + "\n}"})
	}
	g.runCell(statementPart("close(%[1]s[1])\nfmt.Println(<-%[1]s[2], <-%[1]s[2])", gate))
}

// lateMethods hides values of a new type in all kinds of place, gives the type methods,
// and then looks for the values. Until then, nothing shows which methods it has.
func (g *generator) lateMethods() []part {
	name, field := g.global("K"), g.typeWhere((*typ).isKey)
	value := fmt.Sprintf("%s{%s}", name, g.literal(field, 0))
	parts, third := []part{declarationPart("type %s struct{ v %s }", name, field)}, value
	if g.oneIn(2) {
		parts, third = append(parts, declarationPart("type W%s struct{ %[1]s }", name)), "W"+name+"{"+value+"}"
	}
	parts = append(parts, statementPart(`held := []any{%[1]s, &%[1]s, %[2]s}
		var shared sync.Map
		shared.Store(held[0], "in a sync.Map")
		var latest atomic.Value
		latest.Store(held[0])
		ctx := context.WithValue(context.Background(), held[2], "in a context")
		seen := func(m map[any]int) func(any) int { return func(k any) int { m[k]++; return m[k] } }(map[any]int{})
		seen(held[0])
		_, early := held[0].(fmt.Stringer)
		Var(early)
		_, earlier := held[1].(interface{ Late() int })
		Var(earlier)`, value, third))
	if g.oneIn(2) { // a type with many methods is checked otherwise
		parts = append(parts, declarationPart("%s", strings.Join(times(20, func() string {
			return fmt.Sprintf("func (%s) %s() {}", name, g.local(pick(g, "A", "Z", "m")))
		}), "\n")))
	}
	return append(parts,
		declarationPart(`func (k %s) %s() string { return fmt.Sprint("late ", k.v) }`, name, pick(g, "String", "Error")),
		declarationPart(`func (%s%s) Late() int { return %d }`, pick(g, "", "*"), name, g.label()),
		statementPart(`fmt.Println(held, ctx.Value(%[2]s), seen(%[1]s), latest.CompareAndSwap(%[1]s, %[1]s))
		fmt.Println(shared.Load(%[1]s))
		for _, v := range held {
			if late, ok := v.(interface{ Late() int }); ok {
				fmt.Println(late.Late(), reflect.TypeOf(v).NumMethod())
			}
		}`, value, third))
}
