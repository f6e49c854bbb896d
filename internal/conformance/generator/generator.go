package generator

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

type generator struct {
	*rand.Rand
	*Program
	names      int
	types      []*typ
	shapes     []*typ // those that implement Shape
	functions  []signature
	procedures []signature // functions that change variables, so that only a statement may call them
	scope
}

// A scope is what the code being written can see and do.
type scope struct {
	variables []variable
	pure      bool     // an expression calls it, so it may change only its own variables
	depth     int      // how many more blocks may nest
	jumps     []string // the break, continue and goto statements that are valid here
	results   []*typ
	canReturn bool
	named     bool // the results have names
}

type variable struct {
	name string
	*typ
	readOnly bool
}

type signature struct {
	name    string
	params  []*typ
	results []*typ
}

// New returns the program of a seed.
func New(seed uint64) *Program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), Program: &Program{seed: seed}}
	g.declareTypes()
	for range 3 {
		t, name := g.anyType(), g.global("g")
		g.declare("var %s %s = %s", name, t, g.literal(t, 0))
		g.variables = append(g.variables, variable{name, t, false})
	}
	for range 2 {
		g.functions = append(g.functions, g.declareFunction(true, 1))
	}
	for range 2 {
		g.procedures = append(g.procedures, g.declareFunction(false, 1+g.IntN(2)))
	}
	g.depth = 2
	for i := range 12 {
		write := g.statement
		if i < 3 {
			write = g.declaration
		}
		g.statements = append(g.statements, tidy(write()))
	}
	for _, v := range g.variables {
		g.statements = append(g.statements, g.show(v.name, v.typ))
	}
	if seed%4 != 0 {
		g.writeNotebook()
	}
	return g.Program
}

func (g *generator) declare(format string, args ...any) {
	g.declarations = append(g.declarations, tidy(fmt.Sprintf(format, args...)))
}

func (g *generator) declareFunction(pure bool, results int) signature {
	f := signature{name: g.global("f"), params: times(g.IntN(3), g.anyType), results: times(results, g.anyType)}
	g.declare("func %s%s", f.name, g.function(f, pure, 2))
	return f
}

// function writes the parameters, results and body of f, with blocks to a depth.
func (g *generator) function(f signature, pure bool, depth int) string {
	defer g.enter()()
	if pure {
		g.variables = readOnly(g.variables)
	}
	if g.pure { // or function literals could nest without end
		depth = 0
	}
	g.scope = scope{variables: g.variables, pure: pure || g.pure, depth: depth, results: f.results, canReturn: true}
	var params, results []string
	for _, t := range f.params {
		params = append(params, g.bind(t)+" "+t.text)
	}
	g.named = len(f.results) > 0 && g.oneIn(2) && !slices.ContainsFunc(f.results, (*typ).needsValue)
	for _, t := range f.results {
		if g.named {
			results = append(results, g.bind(t)+" "+t.text)
		} else {
			results = append(results, t.text)
		}
	}
	return fmt.Sprintf("(%s) (%s) {\n%s%s\n}", list(params), list(results), g.statementList(g.IntN(2*depth+1)), g.returnStatement())
}

// readOnly is what a pure function sees of the variables around it. It sees no
// function values, through which it could call itself.
func readOnly(variables []variable) (seen []variable) {
	for _, v := range variables {
		if !v.holds(function) {
			seen = append(seen, variable{v.name, v.typ, true})
		}
	}
	return seen
}

// enter opens a scope, and returns the function that closes it.
func (g *generator) enter() (leave func()) {
	outer := g.scope
	g.variables, g.jumps = slices.Clone(g.variables), slices.Clone(g.jumps)
	return func() { g.scope = outer }
}

// bind adds a new variable to the scope.
func (g *generator) bind(t *typ) string {
	name := g.local("v")
	g.variables = append(g.variables, variable{name, t, false})
	return name
}

func (g *generator) label() int {
	g.names++
	return g.names
}

func (g *generator) local(prefix string) string  { return fmt.Sprint(prefix, g.label()) }
func (g *generator) global(prefix string) string { return fmt.Sprint(g.local(prefix), "_", g.seed) }
func (g *generator) oneIn(n int) bool            { return g.IntN(n) == 0 }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// firstOf tries choices at random until one gives something.
func (g *generator) firstOf(choices ...func() string) string {
	for {
		if text := pick(g, choices...)(); text != "" {
			return text
		}
	}
}

func times[T any](n int, f func() T) (all []T) {
	for range n {
		all = append(all, f())
	}
	return all
}

func list(items []string) string { return strings.Join(items, ", ") }
