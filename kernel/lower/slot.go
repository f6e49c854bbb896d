package lower

// A declared function lives in a slot, which later cells call and can refill.
//
//	double(n)    r1 = double_2(r0)     where double_2 is a symbol: the slot
//
// Each instance of a generic function has a slot of its own, so yaegi, which
// infers few type arguments, sees no generics.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/kernel/packages"
	"github.com/loopbook/loopbook/kernel/rt"
)

type slot struct {
	*rt.Slot
	needs []*rt.Binding // of the function in it
}

func (b *build) slotOf(fn *ssa.Function) *slot { return b.slotAt(b.functionKey(fn), fn.Object()) }

func (b *build) slotAt(key string, obj types.Object) *slot {
	if b.slots[key] == nil {
		b.slots[key] = &slot{Slot: rt.NewSlot(taskName(obj), b.Binding(obj))}
	}
	return b.slots[key]
}

// taskName is what a task that runs the function is called.
func taskName(obj types.Object) string {
	if obj == nil || obj.Name() == "init" || !isMain(obj.Pkg()) {
		return ""
	}
	return obj.Name()
}

// functionKey is the same in every cell for functions that can replace each other.
func (b *build) functionKey(fn *ssa.Function) string {
	obj, _ := fn.Object().(*types.Func)
	switch {
	case obj == nil:
		return fn.Name()
	case fn.Signature.Recv() != nil:
		return b.methodKey(fn.Signature.Recv().Type(), obj)
	case obj.Signature().Recv() != nil:
		return "func " + b.methodKey(fn.Signature.Params().At(0).Type(), obj)
	}
	key := obj.Pkg().Path() + "." + fn.Name() + " " + b.idOf(fn.Signature)
	for _, arg := range fn.TypeArgs() {
		key += " " + b.idOf(arg)
	}
	return key
}

func (b *build) methodKey(receiver types.Type, m *types.Func) string {
	declaredOn := "an interface"
	if t := m.Signature().Recv().Type(); !types.IsInterface(t) {
		declaredOn = b.idOf(t)
	}
	return fmt.Sprint(b.idOf(receiver), ".", m.Id(), " ", b.idOf(m.Signature()), " of ", declaredOn, " ", promotion(receiver, m))
}

// promotion returns the embedded fields that lead from receiver to m.
func promotion(receiver types.Type, m *types.Func) []int {
	_, path, _ := types.LookupFieldOrMethod(receiver, true, m.Pkg(), m.Name())
	return path[:max(0, len(path)-1)]
}

// isCurrent reports whether s will hold an up-to-date function once this code is installed.
func (b *build) isCurrent(s *slot) bool {
	return b.code.defined[s] != nil || s.Ready() && !slices.ContainsFunc(s.needs, b.Retired)
}

// provide lowers fn into its slot, unless an earlier cell has, or its body is not here.
func (b *build) provide(fn *ssa.Function, s *slot) {
	if !b.isCurrent(s) && b.hasBody(fn) {
		b.define(fn, s)
	}
}

func (b *build) hasBody(fn *ssa.Function) bool {
	if fn.Blocks == nil && fn.Pkg != nil && packages.ShimOf(fn.Pkg.Pkg) != nil {
		b.buildPackage(fn.Pkg)
	}
	return fn.Blocks != nil
}

func (b *build) define(fn *ssa.Function, s *slot) {
	record := b.record(fn)
	record.Slot, b.code.defined[s] = s.Slot, record
}

// record queues fn to be lowered.
func (b *build) record(fn *ssa.Function) *rt.Function {
	if b.functions[fn] == nil {
		record := &rt.Function{
			Symbol:  b.fresh("F_" + fn.Name()),
			Needs:   b.needsOf(fn),
			Origin:  b.Position(fn.Pos()).File,
			Wrapper: fn.Syntax() == nil || fn.Synthetic != "" && fn.Origin() == nil && fn.Parent() == nil,
		}
		b.functions[fn], b.queue = record, append(b.queue, fn)
		b.code.unit.Functions = append(b.code.unit.Functions, record)
	}
	return b.functions[fn]
}

// needsOf lists the meanings that fn is compiled against, its own first.
func (b *build) needsOf(fn *ssa.Function) (needs []*rt.Binding) {
	seen := map[*rt.Binding]bool{nil: true}
	need := func(obj types.Object) {
		if binding := b.Binding(obj); !seen[binding] {
			seen[binding], needs = true, append(needs, binding)
		}
	}
	if library := libraryOf(fn); library != nil {
		need(types.NewLabel(token.NoPos, library, "")) // all its names have one binding
		return needs
	}
	need(fn.Object())
	if fn.Syntax() != nil && fn.Name() != b.Entry {
		b.inspect(fn.Syntax(), func(node ast.Node) {
			if ident, ok := node.(*ast.Ident); ok {
				need(b.Info.Uses[ident])
			}
		})
	}
	return needs
}

// outermost returns the declared function that fn is, or is written in.
func outermost(fn *ssa.Function) *ssa.Function {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	return fn
}

// tracebackName is what a traceback calls fn.
func (b *build) tracebackName(fn *ssa.Function) string {
	obj, _ := outermost(fn).Object().(*types.Func)
	switch {
	case obj == nil || obj.Name() == b.Entry:
		return ""
	case obj.Signature().Recv() == nil:
		return obj.Name()
	}
	receiver, _, _ := strings.Cut(types.TypeString(obj.Signature().Recv().Type(), func(*types.Package) string { return "" }), "[")
	return strings.TrimPrefix(receiver, "*") + "." + obj.Name()
}
