package lower

// A long composite literal is data, which native code builds. Only its operands, the
// parts that are neither constants nor literals, are left to be interpreted.
//
//	[]Row{{1, "a"}, {2, f()}, ...}    r0 = operand_1(zero_2, f_3()); r1 = literal_4(r0)
//
// As code, a row is a dozen lines, and yaegi takes long to compile each.

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/loopbook/loopbook/kernel/rt/forge"
)

// longLiteral is the number of elements, at any depth, from which a literal is data.
const longLiteral = 64

// literalsPath is no path that can be imported.
const literalsPath = "long literals"

// literals holds the functions that stand for a source's long literals.
type literals struct {
	pkg       *types.Package
	builders  map[*types.Func]*literal
	gatherers typeutil.Map // by the operand's type
}

type literal struct {
	syntax   ast.Expr
	info     *types.Info
	operands map[ast.Expr]int // in the order of their evaluation
}

// operands are the values that one evaluation of a literal has gathered.
type operands []unsafe.Pointer

// compositeIn returns the literal that e is, or takes the address of, or nil.
func compositeIn(e ast.Expr) *ast.CompositeLit {
	if address, ok := ast.Unparen(e).(*ast.UnaryExpr); ok && address.Op == token.AND {
		e = address.X
	}
	composite, _ := ast.Unparen(e).(*ast.CompositeLit)
	return composite
}

func (b *build) isLongLiteral(e ast.Expr) bool {
	count := 0
	var reaches func(ast.Expr) bool
	reaches = func(e ast.Expr) bool {
		if pair, ok := e.(*ast.KeyValueExpr); ok {
			e = pair.Value
		}
		composite := compositeIn(e)
		if composite == nil {
			return false
		}
		count += len(composite.Elts)
		return count >= longLiteral || slices.ContainsFunc(composite.Elts, reaches)
	}
	_, isPair := e.(*ast.KeyValueExpr)
	return !isPair && reaches(e)
}

// An element is a part of a composite literal, with the type that it is assigned to.
type element struct {
	index int      // of the field, or in the array or slice
	key   ast.Expr // in a map
	value ast.Expr
	as    types.Type
}

// typeOfComposite returns the T of T{...}, also where an elided &T is understood.
func (b *build) typeOfComposite(composite *ast.CompositeLit) types.Type {
	t := b.Info.TypeOf(composite)
	if is[*types.Pointer](t) {
		return pointee(t)
	}
	return t
}

func (b *build) elementsOf(composite *ast.CompositeLit) []element {
	elements, index := make([]element, len(composite.Elts)), 0
	for i, value := range composite.Elts {
		var key ast.Expr
		if pair, ok := value.(*ast.KeyValueExpr); ok {
			key, value = pair.Key, pair.Value
		}
		switch t := b.typeOfComposite(composite).Underlying().(type) {
		case *types.Struct:
			if key != nil {
				for index = 0; t.Field(index).Name() != key.(*ast.Ident).Name; index++ {
				}
			}
			elements[i] = element{index: index, value: value, as: t.Field(index).Type()}
		case *types.Map:
			elements[i] = element{key: key, value: value, as: t.Elem()}
		case interface{ Elem() types.Type }:
			if key != nil {
				n, _ := constant.Int64Val(constant.ToInt(b.Info.Types[key].Value))
				index = int(n)
			}
			elements[i] = element{index: index, value: value, as: t.Elem()}
		}
		index++
	}
	return elements
}

// operandsOf appends the parts of e that must be interpreted.
func (b *build) operandsOf(found []element, e ast.Expr, as types.Type) []element {
	composite := compositeIn(e)
	if composite == nil {
		if tv := b.Info.Types[e]; tv.Value == nil && !tv.IsNil() {
			found = append(found, element{value: e, as: as})
		}
		return found
	}
	for _, part := range b.elementsOf(composite) {
		if part.key != nil {
			found = b.operandsOf(found, part.key, b.typeOfComposite(composite).Underlying().(*types.Map).Key())
		}
		found = b.operandsOf(found, part.value, part.as)
	}
	return found
}

// literalCall returns the calls that gather the operands of e, and then build it.
func (b *build) literalCall(e ast.Expr) ast.Expr {
	word := types.Typ[types.UnsafePointer]
	call := func(fn *types.Func, at token.Pos, args ...ast.Expr) ast.Expr {
		name := &ast.Ident{NamePos: at, Name: fn.Name()}
		made := &ast.CallExpr{Fun: name, Lparen: at, Args: args, Rparen: e.End() - 1}
		b.Info.Uses[name], b.Info.Types[made] = fn, types.TypeAndValue{Type: fn.Signature().Results().At(0).Type()}
		return made
	}
	var gathered ast.Expr = &ast.Ident{NamePos: e.Pos(), Name: "nil"}
	b.Info.Uses[gathered.(*ast.Ident)], b.Info.Types[gathered] = types.Universe.Lookup("nil"), types.TypeAndValue{Type: types.Typ[types.UntypedNil]}

	// As the compiler does, read variables after making the calls.
	var calls, reads []element
	for _, operand := range b.operandsOf(nil, e, nil) {
		if b.callsOrReceives(operand.value) {
			calls = append(calls, operand)
		} else {
			reads = append(reads, operand)
		}
	}
	l := &literal{e, b.Info, map[ast.Expr]int{}}
	for i, operand := range append(calls, reads...) {
		gatherer, _ := b.literals.gatherers.At(operand.as).(*types.Func)
		if gatherer == nil {
			gatherer = b.literalFunc("operand", word, word, operand.as)
			b.literals.gatherers.Set(operand.as, gatherer)
		}
		l.operands[operand.value], gathered = i, call(gatherer, operand.value.Pos(), gathered, operand.value)
	}
	builder := b.literalFunc("literal", b.Info.TypeOf(e), word)
	b.literals.builders[builder] = l
	return call(builder, e.Pos(), gathered)
}

func (b *build) literalFunc(hint string, result types.Type, parameters ...types.Type) *types.Func {
	tuple := func(all ...types.Type) *types.Tuple {
		var variables []*types.Var
		for _, t := range all {
			variables = append(variables, types.NewParam(token.NoPos, nil, "", t))
		}
		return types.NewTuple(variables...)
	}
	if b.literals.pkg == nil {
		b.literals.pkg = types.NewPackage(literalsPath, "literals")
	}
	fn := types.NewFunc(token.NoPos, b.literals.pkg, b.fresh(hint), types.NewSignatureType(nil, nil, nil, tuple(parameters...), tuple(result), false))
	b.literals.pkg.Scope().Insert(fn)
	return fn
}

// literalHelper returns the native form of a function that literalFunc has made.
func (b *build) literalHelper(fn *ssa.Function) reflect.Value {
	layout, l := b.functionLayout(fn), b.literals.builders[fn.Object().(*types.Func)]
	if l == nil {
		return reflect.MakeFunc(layout, gatherOperand)
	}
	defer func(own *types.Info) { b.Info = own }(b.Info)
	b.Info = l.info
	fill := b.filler(l, l.syntax, b.Info.TypeOf(l.syntax))
	return reflect.MakeFunc(layout, func(args []reflect.Value) []reflect.Value {
		made := reflect.New(layout.Out(0))
		fill(made.UnsafePointer(), (*operands)(args[0].UnsafePointer()))
		return []reflect.Value{made.Elem()}
	})
}

func gatherOperand(args []reflect.Value) []reflect.Value {
	gathered := (*operands)(args[0].UnsafePointer())
	if gathered == nil {
		gathered = new(operands)
	}
	value := reflect.New(args[1].Type())
	value.Elem().Set(args[1])
	*gathered = append(*gathered, value.UnsafePointer())
	return []reflect.Value{reflect.ValueOf(unsafe.Pointer(gathered))}
}

// A filler stores a part of a literal in memory that holds a zero value.
type filler func(to unsafe.Pointer, gathered *operands)

func (b *build) filler(l *literal, e ast.Expr, as types.Type) filler {
	if i, ok := l.operands[e]; ok {
		layout := b.layoutOf(as)
		return func(to unsafe.Pointer, gathered *operands) { forge.Store(to, forge.At(layout, (*gathered)[i])) }
	}
	tv := b.Info.Types[e]
	if tv.IsNil() {
		return func(unsafe.Pointer, *operands) {}
	}
	if types.IsInterface(as) {
		own := types.Default(tv.Type)
		iface, concrete := b.typeOf(as), b.typeOf(own)
		layout, fill := concrete.Layout(), b.filler(l, e, own)
		return func(to unsafe.Pointer, gathered *operands) {
			*(*forge.Interface)(to) = iface.Box(concrete, fill.fresh(layout, gathered).UnsafePointer())
		}
	}
	if tv.Value != nil {
		value := constantValue(ssa.NewConst(tv.Value, as), b.layoutOf(as))
		return func(to unsafe.Pointer, _ *operands) { forge.Store(to, value) }
	}
	composite := compositeIn(e)
	fill := b.compositeFiller(l, composite)
	if !is[*types.Pointer](as) {
		return fill
	}
	layout := b.layoutOf(b.typeOfComposite(composite))
	return func(to unsafe.Pointer, gathered *operands) {
		*(*unsafe.Pointer)(to) = fill.fresh(layout, gathered).UnsafePointer()
	}
}

// fresh fills new memory, and returns a pointer to it.
func (fill filler) fresh(layout reflect.Type, gathered *operands) reflect.Value {
	made := reflect.New(layout)
	fill(made.UnsafePointer(), gathered)
	return made
}

func (b *build) compositeFiller(l *literal, composite *ast.CompositeLit) filler {
	t, elements := b.typeOfComposite(composite), b.elementsOf(composite)
	layout, fills := b.layoutOf(t), make([]filler, len(elements))
	for i, part := range elements {
		fills[i] = b.filler(l, part.value, part.as)
	}
	if m, ok := t.Underlying().(*types.Map); ok {
		keys := make([]filler, len(elements))
		for i, part := range elements {
			keys[i] = b.filler(l, part.key, m.Key())
		}
		return func(to unsafe.Pointer, gathered *operands) {
			made := reflect.MakeMapWithSize(layout, len(keys))
			for i, key := range keys {
				made.SetMapIndex(key.fresh(layout.Key(), gathered).Elem(), fills[i].fresh(layout.Elem(), gathered).Elem())
			}
			forge.Store(to, made)
		}
	}

	offsets, length := make([]uintptr, len(elements)), 0
	for i, part := range elements {
		if fields, ok := t.Underlying().(*types.Struct); !ok {
			offsets[i], length = uintptr(part.index)*layout.Elem().Size(), max(length, part.index+1)
		} else if offsets[i] = forge.FieldOffset(layout, part.index); fields.Field(part.index).Name() == "_" {
			fills[i] = func(unsafe.Pointer, *operands) {}
		}
	}
	return func(to unsafe.Pointer, gathered *operands) {
		if layout.Kind() == reflect.Slice {
			made := reflect.MakeSlice(layout, length, length)
			forge.Store(to, made)
			to = made.UnsafePointer()
		}
		for i, fill := range fills {
			fill(unsafe.Add(to, offsets[i]), gathered)
		}
	}
}
