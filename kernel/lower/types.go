package lower

// Types never reach yaegi as source.
//
//	type Node struct{ name string; next *Node }    T1, a symbol: struct{ F0 string; F1 *T1 }
//
// yaegi loses a type's name and methods in a native interface, and fails on some
// cycles of structs. It gets each type's layout ready made, from package forge.

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/loopbook/loopbook/kernel/packages"
	"github.com/loopbook/loopbook/kernel/rt/forge"
)

var basics = [...]any{
	types.Bool: false, types.String: "", types.UnsafePointer: unsafe.Pointer(nil), types.UntypedNil: unsafe.Pointer(nil),
	types.Int: 0, types.Int8: int8(0), types.Int16: int16(0), types.Int32: int32(0), types.Int64: int64(0),
	types.Uint: uint(0), types.Uint8: uint8(0), types.Uint16: uint16(0), types.Uint32: uint32(0), types.Uint64: uint64(0),
	types.Uintptr: uintptr(0), types.Float32: float32(0), types.Float64: 0.0, types.Complex64: complex64(0), types.Complex128: 0i,
}

var (
	anyType    = types.Universe.Lookup("any").Type()
	boolLayout = reflect.TypeFor[bool]()
	intLayout  = reflect.TypeFor[int]()
	wordLayout = reflect.TypeFor[unsafe.Pointer]()
)

func (b *build) layoutOf(t types.Type) reflect.Type { return b.typeOf(t).Layout() }

func (b *build) idOf(t types.Type) string { return strconv.Itoa(b.typeIDs[b.typeOf(t)]) }

// typeOf returns the one description that all cells have of t.
func (b *build) typeOf(t types.Type) *forge.Type {
	if known := b.known[t]; known != nil {
		return known
	}
	var described *forge.Type
	switch u := types.Default(types.Unalias(t)).(type) {
	case *types.Named:
		described = b.namedType(u)
	default:
		described = b.literalType(u)
	}
	b.known[t] = described
	return described
}

func (b *build) intern(key string, t *forge.Type) (interned *forge.Type, isNew bool) {
	if known := b.types[key]; known != nil {
		return known, false
	}
	b.types[key], b.typeIDs[t] = t, len(b.typeIDs)+1
	return t, true
}

func (b *build) literalType(t types.Type) *forge.Type {
	described := new(forge.Type)
	b.describe(described, t)
	if basic, ok := t.(*types.Basic); ok {
		described.Native = reflect.TypeOf(basics[basic.Kind()])
	}
	described, _ = b.intern(b.literalKey(described), described)
	if slices.ContainsFunc(described.Fields, func(f forge.Field) bool { return f.Embedded }) && !b.visited[described] {
		b.visited[described] = true
		b.untabled = append(b.untabled, t)
	}
	return described
}

func (b *build) literalKey(t *forge.Type) string {
	key := fmt.Appendf(nil, "%d %d %d %t %d", t.Kind, t.Len, t.Dir, t.Variadic, len(t.In))
	for _, part := range slices.Concat([]*forge.Type{t.Key, t.Elem}, t.In, t.Out) {
		key = strconv.AppendInt(append(key, ' '), int64(b.typeIDs[part]), 10)
	}
	for _, f := range t.Fields {
		key = fmt.Appendf(key, ";%s.%s %t %q %d", f.PkgPath, f.Name, f.Embedded, f.Tag, b.typeIDs[f.Type])
	}
	for _, m := range t.Requires {
		key = fmt.Appendf(key, ";%s.%s %d", m.PkgPath, m.Name, b.typeIDs[m.Type])
	}
	return string(key)
}

func (b *build) namedType(t *types.Named) *forge.Type {
	obj := t.Obj()
	args := slices.Collect(t.TypeArgs().Types())
	interpreted := isMain(obj.Pkg()) || packages.ShimOf(obj.Pkg()) != nil
	key := fmt.Sprint(linkName(t.Origin()), interpreted, b.definitionKey(t))
	if library := packages.LibraryOf(obj.Pkg()); library != nil {
		key += fmt.Sprint(" edition ", library.Edition)
	}
	for _, arg := range args {
		key += " " + b.idOf(arg)
	}
	described, isNew := b.intern(key, new(forge.Type))
	b.known[t] = described
	// A local type of an earlier check leads to types with the methods that they had then.
	outdated := isMain(obj.Pkg()) && obj.Pkg() != b.Package
	if b.visited[described] || !isNew && (!interpreted || outdated) {
		return described
	}
	b.visited[described] = true
	if interpreted && !outdated {
		b.addPackage(obj.Pkg())
		b.askForMethods(t, described)
	}
	if !isNew {
		b.describe(&forge.Type{Name: described.Name}, t.Underlying()) // its parts' methods may have changed
		return described
	}
	if obj.Pkg() == nil {
		described.Name, described.Native = obj.Name(), reflect.TypeFor[error]()
	} else {
		name := obj.Name() + argumentNames(append(b.enclosingArguments(t), args...))
		described.Name, described.PkgPath = obj.Pkg().Name()+"."+name, obj.Pkg().Path()
		if !interpreted {
			described.Native, _ = packages.Type(obj.Pkg().Path(), name)
		}
	}
	b.describe(described, t.Underlying())
	return described
}

// definitionKey tells a declared type from others of its name.
func (b *build) definitionKey(t *types.Named) string {
	obj := t.Obj()
	if !isMain(obj.Pkg()) && !isLocal(obj) {
		return ""
	}
	if b.hashes[obj] == "" {
		b.hashes[obj] = Fingerprint(t.Origin())
		// go/ssa makes a local type anew for each instance, and we first meet it there.
		if isLocal(obj) && b.owner != nil {
			place := packages.Fset.PositionFor(obj.Pos(), false).Offset
			b.hashes[obj] += fmt.Sprint(" at ", place, " in ", b.functionKey(b.owner))
		}
	}
	return b.hashes[obj]
}

func isLocal(obj *types.TypeName) bool { return obj.Pkg() != nil && obj.Parent() != obj.Pkg().Scope() }

func (b *build) enclosingArguments(t *types.Named) []types.Type {
	if !isLocal(t.Obj()) || b.owner == nil {
		return nil
	}
	return slices.Clone(b.owner.TypeArgs())
}

var directions = [...]reflect.ChanDir{types.SendRecv: reflect.BothDir, types.SendOnly: reflect.SendDir, types.RecvOnly: reflect.RecvDir}

// describe fills in the kind and parts of an underlying type.
func (b *build) describe(d *forge.Type, underlying types.Type) {
	switch t := underlying.(type) {
	case *types.Basic:
		d.Kind = reflect.TypeOf(basics[t.Kind()]).Kind()
	case *types.Pointer:
		d.Kind, d.Elem = reflect.Pointer, b.typeOf(t.Elem())
	case *types.Slice:
		d.Kind, d.Elem = reflect.Slice, b.typeOf(t.Elem())
	case *types.Array:
		d.Kind, d.Elem, d.Len = reflect.Array, b.typeOf(t.Elem()), int(t.Len())
	case *types.Chan:
		d.Kind, d.Elem, d.Dir = reflect.Chan, b.typeOf(t.Elem()), directions[t.Dir()]
	case *types.Map:
		d.Kind, d.Key, d.Elem = reflect.Map, b.typeOf(t.Key()), b.typeOf(t.Elem())
	case *types.Signature:
		d.Kind, d.In, d.Out, d.Variadic = reflect.Func, b.typesOf(t.Params()), b.typesOf(t.Results()), t.Variadic()
	case *types.Interface:
		if d.Kind = reflect.Interface; d.Native == nil {
			for _, m := range sortedMethods(t) {
				d.Requires = append(d.Requires, b.describeMethod(m))
			}
		}
	case *types.Struct:
		if d.Kind, d.Model = reflect.Struct, d.Native; d.Native == nil && d.Name != "" {
			d.Model = compiledStruct(t)
		}
		for i := range t.NumFields() {
			field := t.Field(i)
			d.Fields = append(d.Fields, forge.Field{Name: field.Name(), PkgPath: hiddenIn(field), Tag: t.Tag(i), Embedded: field.Embedded()})
			if d.Model == nil || field.Exported() || field.Embedded() {
				d.Fields[i].Type = b.typeOf(field.Type())
			}
		}
	default:
		if !strings.HasSuffix(reflect.TypeOf(t).String(), "opaqueType") {
			panic(fmt.Sprintf("no run-time form for the type %v", t))
		}
		d.Kind = reflect.Struct // go/ssa's stand-in for the deferred calls
	}
}

// compiledStruct returns the library's type whose fields t is, as in "type T time.Time", or nil.
func compiledStruct(t *types.Struct) reflect.Type {
	if t.NumFields() == 0 || t.Field(0).Pkg() == nil || isMain(t.Field(0).Pkg()) || isLibrary(t.Field(0).Pkg()) {
		return nil
	}
	pkg := t.Field(0).Pkg()
	for _, name := range pkg.Scope().Names() {
		if obj, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok && obj.Type().Underlying() == t {
			if compiled, found := packages.Type(pkg.Path(), name); found {
				return compiled
			}
		}
	}
	return nil
}

func (b *build) typesOf(tuple *types.Tuple) []*forge.Type {
	described := make([]*forge.Type, tuple.Len())
	for i := range described {
		described[i] = b.typeOf(tuple.At(i).Type())
	}
	return described
}

// hiddenIn returns the path of the package to which obj's name is private, or "".
func hiddenIn(obj types.Object) string {
	if obj.Exported() || obj.Pkg() == nil {
		return ""
	}
	return obj.Pkg().Path()
}

func pointee(t types.Type) types.Type { return t.Underlying().(*types.Pointer).Elem() }

func hasInfo(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

func is[T types.Type](t types.Type) bool {
	_, ok := t.Underlying().(T)
	return ok
}

func signature(in []reflect.Type, out ...reflect.Type) reflect.Type {
	return reflect.FuncOf(in, out, false)
}

func takes(in ...reflect.Type) []reflect.Type { return in }
