package main

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

const (
	module     = "github.com/loopbook/loopbook"
	phrasePath = module + "/internal/phrase"
)

// A flow finds the constants that can reach package phrase. It follows values
// backwards through parameters, variables, fields, elements and results, so a
// package's own helpers need no listing.
type flow struct {
	*collection
	info     *types.Info
	files    *token.FileSet
	sources  map[types.Object][]ast.Expr // what is ever put into each
	followed map[types.Object]bool
	calls    []*ast.CallExpr
}

// fromGo collects the messages of the packages that can say anything.
func (c *collection) fromGo() error {
	all, err := packages.Load(&packages.Config{Dir: c.root, Mode: packages.NeedName | packages.NeedImports}, "./...")
	if err != nil {
		return err
	}
	var speakers []string
	for _, p := range all {
		if p.PkgPath == phrasePath || p.Imports[phrasePath] != nil || p.Imports[module+"/tutorial/trial"] != nil {
			speakers = append(speakers, p.PkgPath)
		}
	}
	slices.Sort(speakers)
	f := &flow{
		collection: c, files: token.NewFileSet(), sources: map[types.Object][]ast.Expr{}, followed: map[types.Object]bool{},
		info: &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}},
	}
	loaded, err := packages.Load(&packages.Config{Dir: c.root, Fset: f.files, Mode: packages.LoadSyntax}, speakers...)
	if err != nil {
		return err
	}
	for _, p := range loaded {
		if len(p.Errors) > 0 {
			return p.Errors[0]
		}
		maps.Copy(f.info.Types, p.TypesInfo.Types)
		maps.Copy(f.info.Defs, p.TypesInfo.Defs)
		maps.Copy(f.info.Uses, p.TypesInfo.Uses)
	}
	var files []*ast.File
	for _, p := range loaded {
		files = append(files, p.Syntax...)
	}
	for _, file := range files {
		ast.PreorderStack(file, nil, f.noteStores)
	}
	for _, call := range f.calls {
		f.noteCall(call)
	}
	for _, call := range f.calls {
		f.collect(call)
	}
	return nil
}

// holder returns the variable, field or function from which e takes its value.
func (f *flow) holder(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return f.info.ObjectOf(e)
	case *ast.SelectorExpr:
		return f.info.ObjectOf(e.Sel)
	case *ast.IndexExpr:
		return f.holder(e.X)
	case *ast.SliceExpr:
		return f.holder(e.X)
	case *ast.CallExpr:
		return f.holder(e.Fun)
	}
	return nil
}

func (f *flow) store(into types.Object, value ast.Expr) {
	if into != nil {
		f.sources[into] = append(f.sources[into], value)
	}
}

func (f *flow) noteStores(node ast.Node, outer []ast.Node) bool {
	switch n := node.(type) {
	case *ast.AssignStmt:
		for i := range min(len(n.Lhs), len(n.Rhs)) {
			f.store(f.holder(n.Lhs[i]), n.Rhs[i])
		}
	case *ast.ValueSpec:
		for i := range min(len(n.Names), len(n.Values)) {
			f.store(f.holder(n.Names[i]), n.Values[i])
		}
	case *ast.RangeStmt:
		f.store(f.holder(n.Value), n.X)
	case *ast.CompositeLit:
		if fields, ok := f.info.TypeOf(n).Underlying().(*types.Struct); ok {
			for i, element := range n.Elts {
				if pair, ok := element.(*ast.KeyValueExpr); ok {
					f.store(f.holder(pair.Key), pair.Value)
				} else {
					f.store(fields.Field(i), element)
				}
			}
		}
	case *ast.ReturnStmt:
		if function, ok := innermostFunc(outer).(*ast.FuncDecl); ok && len(n.Results) > 0 {
			f.store(f.holder(function.Name), n.Results[0])
		}
	case *ast.CallExpr:
		f.calls = append(f.calls, n)
	}
	return true
}

func innermostFunc(outer []ast.Node) ast.Node {
	for _, n := range slices.Backward(outer) {
		switch n.(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			return n
		}
	}
	return nil
}

// noteCall stores arguments in parameters, also those of a func literal that a variable holds.
func (f *flow) noteCall(call *ast.CallExpr) {
	if t := f.info.TypeOf(call.Fun); t != nil {
		if signature, ok := t.Underlying().(*types.Signature); ok && signature.Params().Len() > 0 {
			for i, arg := range call.Args {
				f.store(signature.Params().At(min(i, signature.Params().Len()-1)), arg)
			}
		}
	}
}

func (f *flow) callee(call *ast.CallExpr) string {
	if function, ok := f.holder(call.Fun).(*types.Func); ok {
		return function.FullName()
	}
	return ""
}

// collect starts from the calls in which phrase looks a message up.
func (f *flow) collect(call *ast.CallExpr) {
	if f.holder(call.Fun) == types.Universe.Lookup("panic") && strings.HasPrefix(f.place(call).file, "loop/typed") {
		f.follow(call.Args[0]) // see loop's catchPanic
	}
	switch f.callee(call) {
	case "(" + phrasePath + ".Language).Text":
		f.follow(call.Args[0])
	case phrasePath + ".Count":
		for _, noun := range f.constants(call.Args[1]) {
			f.add(f.place(noun), "1 "+f.text(noun), "%s "+f.text(noun)+"s")
		}
	case phrasePath + ".Plural":
		ones, others := f.constants(call.Args[1]), f.constants(call.Args[2])
		for i := range min(len(ones), len(others)) {
			f.add(f.place(ones[i]), f.text(ones[i]), f.text(others[i]))
		}
	}
}

// constants returns e, or what is given to it if it is a helper's parameter.
func (f *flow) constants(e ast.Expr) (found []ast.Expr) {
	if f.info.Types[e].Value != nil {
		return []ast.Expr{e}
	}
	for _, source := range f.sources[f.holder(e)] {
		found = append(found, f.constants(source)...)
	}
	return found
}

func (f *flow) text(e ast.Expr) string { return constant.StringVal(f.info.Types[e].Value) }

func (f *flow) place(e ast.Expr) place {
	at := f.files.Position(e.Pos())
	return place{f.relative(at.Filename), at.Offset}
}

func (f *flow) follow(e ast.Expr) {
	if value := f.info.Types[e].Value; value != nil {
		if value.Kind() == constant.String {
			f.add(f.place(e), f.text(e), "")
		}
		return
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.CompositeLit:
		for _, element := range e.Elts {
			f.follow(element)
		}
	case *ast.KeyValueExpr:
		f.follow(e.Value)
	case *ast.BinaryExpr:
		f.glued(e)
	case *ast.CallExpr:
		switch name := f.callee(e); {
		case strings.HasPrefix(name, "fmt.Sprint"):
			f.glued(e)
		case strings.Contains(name, phrasePath): // it is translated already
		case name == "cmp.Or", f.holder(e) == types.Universe.Lookup("append"):
			for _, arg := range e.Args {
				f.follow(arg)
			}
		default:
			f.followHolder(e)
		}
	default:
		f.followHolder(e)
	}
}

func (f *flow) followHolder(e ast.Expr) {
	if holder := f.holder(e); !f.followed[holder] {
		f.followed[holder] = true
		for _, source := range f.sources[holder] {
			f.follow(source)
		}
	}
}

func (f *flow) glued(e ast.Expr) {
	at := f.files.Position(e.Pos())
	f.faults = append(f.faults, fmt.Sprintf("%s:%d: this message is put together, so it cannot be translated: make it one constant format", f.relative(at.Filename), at.Line))
}
