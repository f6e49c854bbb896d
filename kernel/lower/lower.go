// Package lower turns checked Go into the small part of Go that yaegi runs right.
//
// Package go/ssa does the first half: it instantiates generics, folds constants,
// and takes switches, ranges, tuple assignments and method sets apart into blocks
// of simple instructions. This package writes those out again as source: flat
// functions of one operation a line, with gotos. Whatever yaegi would still get
// wrong becomes a call to package rt.
//
// There is a file for each kind of construct. Each opens with what goes in, what
// comes out, and the fault that it avoids. In a notebook, %%lower shows the result.
package lower

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/kernel/packages"
	"github.com/loopbook/loopbook/kernel/rt"
	"github.com/loopbook/loopbook/kernel/rt/forge"
	"github.com/loopbook/loopbook/loop"
)

// A Program is what the cells of a notebook share: their types, and the slots
// through which they call each other. It is not safe for concurrent use.
type Program struct {
	types   map[string]*forge.Type
	typeIDs map[*forge.Type]int
	slots   map[string]*slot
	// definedAs lists the local types that have the methods of a struct literal.
	definedAs map[*forge.Type][]*forge.Type
	libraries *libraries
}

// NewProgram returns an empty program.
func NewProgram() *Program {
	return &Program{
		types: map[string]*forge.Type{}, typeIDs: map[*forge.Type]int{}, slots: map[string]*slot{},
		definedAs: map[*forge.Type][]*forge.Type{},
		libraries: &libraries{variables: map[*types.Var]unsafe.Pointer{}, started: map[*types.Package]bool{}},
	}
}

// Source is a package main without errors. Its positions are in packages.Fset.
// A function without a body is one that an earlier Source defined.
type Source struct {
	Package *types.Package
	Files   []*ast.File
	Info    *types.Info
	// Imports are initialised, whether or not Files import them.
	Imports []*types.Package
	// Entry is the name of the function to run after the initialisers, if any.
	Entry string
	// Retable asks for the method table of every declared type, also of those that no code mentions.
	Retable bool
	// Partial holds the types of which Files declare only some methods: the rest stay as
	// they are. Such a type is not generic, embeds nothing, and nothing in Files embeds it.
	Partial map[*types.TypeName]bool

	// Position finds the user's line, or returns zero.
	Position func(token.Pos) loop.Position
	// Storage finds a package-level variable, and the address that the entry and the
	// initialisers use for it. It returns nil for a library's.
	Storage func(v *types.Var, t *forge.Type) (*rt.Variable, unsafe.Pointer)
	// Binding returns the present meaning of a declared name, or nil.
	Binding func(types.Object) *rt.Binding
	// Retired reports whether this source ends a meaning.
	Retired func(*rt.Binding) bool
	// Hooks are native functions that the source calls as if they were its own.
	Hooks map[string]any
	// Watchers hear the non-nil errors of calls, by the call's opening parenthesis.
	Watchers map[token.Pos]func(error)
	// Stopped reports whether the lowering should be given up.
	Stopped func() bool
}

// ErrStopped is the result of a lowering that was given up.
var ErrStopped = errors.New("stopped")

// An Error is Go that cannot be run as Go would run it.
type Error struct {
	Pos     token.Pos
	Message string
}

func (e *Error) Error() string { return e.Message }

// Code is a lowered Source.
type Code struct {
	unit    *rt.Unit
	defined map[*slot]*rt.Function
	tables  map[*forge.Type]forge.MethodTable
	entries []*rt.Slot

	libraries    *libraries
	initialisers []initialiser
	// Undeclared are the types in the code that have no declaration and may gain
	// methods: instances of package main's generic types, and structs that embed its types.
	Undeclared []types.Type
}

// Text returns what yaegi is given.
func (c *Code) Text() string {
	isProbe := func(line string) bool { return strings.HasPrefix(line, rt.ProbeMark) }
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(c.unit.Source)), isProbe), "")
}

// Load has yaegi compile the code. It changes nothing in the program.
func (c *Code) Load() error {
	if len(c.unit.Functions) == 0 {
		return nil
	}
	return c.unit.Load()
}

// Install makes the loaded code's functions and methods the program's.
func (c *Code) Install() {
	c.unit.Install()
	for s, function := range c.defined {
		s.needs = function.Needs
	}
	forge.SetMethods(c.tables)
	c.libraries.add(c.initialisers)
}

// Run runs the installed code's initialisers, and then its entry.
func (c *Code) Run() { c.run(c.entries) }

// RunInitialisers is the first half of Run, for code that has an entry.
func (c *Code) RunInitialisers() { c.run(c.entries[:len(c.entries)-1]) }

// RunEntry is the second.
func (c *Code) RunEntry() { c.run(c.entries[len(c.entries)-1:]) }

func (c *Code) run(entries []*rt.Slot) {
	c.libraries.initialise()
	for _, entry := range entries {
		entry.Func(reflect.TypeFor[func()]()).Interface().(func())()
	}
}

// A build is the lowering of one Source.
type build struct {
	*Program
	Source
	code Code
	ssa  *ssa.Program
	main *ssa.Package
	symbols

	originals map[ast.Expr]ast.Expr // by what rewrite has put in their place
	literals  literals
	built     map[*ssa.Package]bool // of the libraries

	literalVariables map[ast.Node]string // see closureName

	known     map[types.Type]*forge.Type
	visited   map[*forge.Type]bool
	hashes    map[*types.TypeName]string
	untabled  []types.Type
	functions map[*ssa.Function]*rt.Function
	queue     []*ssa.Function

	owner *ssa.Function // the declared function in which local types now belong
	pos   token.Pos     // the user's latest, for errors
}

// Lower lowers the functions of source that have bodies, and all that they need.
func (p *Program) Lower(source Source) (code *Code, err error) {
	b := &build{
		Program: p, Source: source, symbols: newSymbols(),
		code:      Code{unit: new(rt.Unit), libraries: p.libraries, defined: map[*slot]*rt.Function{}, tables: map[*forge.Type]forge.MethodTable{}},
		ssa:       ssa.NewProgram(packages.Fset, ssa.InstantiateGenerics|ssa.BareInits),
		built:     map[*ssa.Package]bool{},
		literals:  literals{builders: map[*types.Func]*literal{}},
		originals: map[ast.Expr]ast.Expr{},
		known:     map[types.Type]*forge.Type{},
		visited:   map[*forge.Type]bool{},
		hashes:    map[*types.TypeName]string{},
		functions: map[*ssa.Function]*rt.Function{},
	}
	defer func() {
		value := recover()
		if refusal, ok := value.(*Error); ok {
			err = refusal
		} else if value == any(ErrStopped) {
			err = ErrStopped
		} else if value != nil {
			panic(value)
		}
	}()
	defer b.rewrite()()
	b.buildSSA()
	b.queueInitialisers(slices.Concat(b.Imports, b.Package.Imports()))
	b.queueDeclarations()
	for len(b.queue) > 0 || len(b.untabled) > 0 {
		for len(b.queue) > 0 {
			fn := b.queue[0]
			b.queue = b.queue[1:]
			b.lowerFunction(fn)
		}
		b.makeMethodTables()
	}
	b.code.unit.Source, b.code.unit.Symbols, b.code.unit.Instrumented = b.text(), b.values, b.instrumented
	return &b.code, nil
}

func (b *build) refuse(format string, args ...any) {
	panic(&Error{b.pos, fmt.Sprintf(format, args...)})
}

// queueDeclarations queues what the source defines, whether or not it is called.
func (b *build) queueDeclarations() {
	for _, file := range b.Files {
		for _, decl := range file.Decls {
			decl, ok := decl.(*ast.FuncDecl)
			if !ok || decl.Body == nil || decl.Name.Name == "_" || decl.Name.Name == b.Entry {
				continue
			}
			if fn := b.ssa.FuncValue(b.Info.Defs[decl.Name].(*types.Func)); fn.TypeParams().Len() == 0 {
				b.define(fn, b.slotOf(fn))
			}
		}
	}
	for _, name := range []string{"init", b.Entry} {
		if fn := b.main.Func(name); fn != nil && !doesNothing(fn) {
			s := &slot{Slot: rt.NewSlot("", nil)}
			b.define(fn, s)
			b.code.entries = append(b.code.entries, s.Slot)
		}
	}
}

func doesNothing(fn *ssa.Function) bool {
	_, returns := fn.Blocks[0].Instrs[0].(*ssa.Return)
	return returns
}
