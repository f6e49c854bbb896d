package eval

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/loopbook/loopbook/kernel/packages"
)

// A flow says that one type parameter is, or is inside, the argument of another.
type flow struct {
	from, to *types.TypeParam
	grows    bool
	pos      token.Pos
}

// instantiationCycle finds generic code that would need endless instances.
// Package go/types looks only if it saw no error, and an unused variable is one to it.
func instantiationCycle(info *types.Info) []types.Error {
	flows := flowsIn(info)
	slices.SortFunc(flows, func(a, b flow) int { return int(a.pos - b.pos) })
	onward := map[*types.TypeParam][]*types.TypeParam{}
	for _, f := range flows {
		onward[f.from] = append(onward[f.from], f.to)
	}
	for _, f := range flows {
		seen := map[*types.TypeParam]bool{}
		for queue := []*types.TypeParam{f.to}; f.grows && len(queue) > 0; queue = queue[1:] {
			if queue[0] == f.from {
				return []types.Error{{Fset: packages.Fset, Pos: f.pos, Msg: "instantiation cycle"}}
			}
			if !seen[queue[0]] {
				seen[queue[0]], queue = true, append(queue, onward[queue[0]]...)
			}
		}
	}
	return nil
}

func flowsIn(info *types.Info) (flows []flow) {
	for name, instance := range info.Instances {
		generic, ok := info.Uses[name].Type().(interface{ TypeParams() *types.TypeParamList })
		for i := 0; ok && i < generic.TypeParams().Len(); i++ {
			argument := types.Unalias(instance.TypeArgs.At(i))
			parametersIn(argument, func(p *types.TypeParam) {
				flows = append(flows, flow{p, generic.TypeParams().At(i), p != argument, name.Pos()})
			})
		}
	}
	// A method has parameters of its own, which are its type's by other names.
	for _, obj := range info.Defs {
		if method, ok := obj.(*types.Func); ok && method.Signature().RecvTypeParams().Len() > 0 {
			receiver := method.Signature().Recv().Type()
			if pointer, ok := receiver.(*types.Pointer); ok {
				receiver = pointer.Elem()
			}
			for i, own := range slices.Collect(method.Signature().RecvTypeParams().TypeParams()) {
				flows = append(flows, flow{from: receiver.(*types.Named).TypeParams().At(i), to: own})
			}
		}
	}
	return flows
}

func parametersIn(t types.Type, visit func(*types.TypeParam)) {
	var parts []types.Type
	variables := func(all []*types.Var) {
		for _, v := range all {
			parts = append(parts, v.Type())
		}
	}
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		visit(t)
	case *types.Named:
		parts = slices.Collect(t.TypeArgs().Types())
		// A local type is another type in each instance of its function.
		for scope := t.Obj().Parent(); scope != nil && scope != types.Universe && scope != t.Obj().Pkg().Scope(); scope = scope.Parent() {
			for _, name := range scope.Names() {
				if p, ok := scope.Lookup(name).Type().(*types.TypeParam); ok {
					visit(p)
				}
			}
		}
	case *types.Map:
		parts = []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		parts = []types.Type{t.Elem()}
	case *types.Struct:
		variables(slices.Collect(t.Fields()))
	case *types.Signature:
		variables(slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables()))
	case *types.Interface:
		for method := range t.Methods() {
			parts = append(parts, method.Type())
		}
	}
	for _, part := range parts {
		parametersIn(part, visit)
	}
}
