package eval

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/loopbook/loopbook/kernel/lower"
	"github.com/loopbook/loopbook/kernel/rt"
	"github.com/loopbook/loopbook/kernel/rt/forge"
	"github.com/loopbook/loopbook/loop"
)

// A variable outlives the check that gave it its type, so it keeps that type as
// source: declared types by name, and all else as leaves that need no spelling.
type variable struct {
	fingerprint string
	spelling    string
	leaves      map[string]types.Type
	mentions    []string // declared types
	imports     imports
	readable    string // the type as a person would write it
	mayRefer    bool   // to other memory
	storage     *storage

	initial    *piece // declares it again for a compiled cell, if that can be done
	declaredAt loop.Position

	run         *run           // that declared it
	embedded    reflect.Value  // its first value, if //go:embed gave it one
	destination unsafe.Pointer // where it will move when its declaration runs, if it must
	keepers     []*run         // of the memory that it will move from
}

// storage is shared by the definitions of a name that have one type, so that
// code which was compiled for the first sees the latest.
type storage struct {
	*rt.Variable // nil until code mentions it
	binding      rt.Binding
}

// address returns the memory that v has, or will have once its declaration has run.
func (v *variable) address(t *forge.Type) unsafe.Pointer {
	if v.destination != nil {
		return v.destination
	}
	if v.storage.Variable == nil {
		v.storage.Variable = rt.NewVariable(t.Layout())
	}
	return v.storage.Address()
}

// storeEmbedded gives the variable the files that it embeds, if any.
func (v *variable) storeEmbedded() {
	if !v.embedded.IsValid() {
		return
	}
	if v.storage.Variable == nil {
		v.storage.Variable = rt.NewVariable(v.embedded.Type())
	}
	forge.Store(v.storage.Address(), v.embedded)
	v.embedded = reflect.Value{}
}

// newVariable declares name with type t.
func (c *change) newVariable(name string, t types.Type) *declaration {
	v := &variable{fingerprint: lower.Fingerprint(t), leaves: map[string]types.Type{}, imports: imports{}, storage: new(storage)}
	_, isBasic := t.Underlying().(*types.Basic)
	v.mayRefer = !isBasic
	v.readable = types.TypeString(t, v.qualify)
	v.spelling = v.spell(name, t)
	if old := c.lookup(name); old != nil && old.variable != nil && old.variable.fingerprint == v.fingerprint {
		v.storage = old.variable.storage
	}
	d := &declaration{key: name, kind: kind(token.VAR), origin: c.origin, variable: v}
	d.piece = &piece{origin: c.origin, text: "var " + name + " " + v.spelling}
	return d
}

// hiddenMark is a letter that nobody types.
const hiddenMark = "ᐧ"

func isHidden(key string) bool { return strings.HasPrefix(key, hiddenMark) }

// rememberTypes declares a hidden variable of each type. An interface may hold
// one that no code names, and it must still get its next methods.
func (c *change) rememberTypes(undeclared []types.Type) {
	for _, t := range undeclared {
		if name := hiddenMark + lower.Fingerprint(t); c.lookup(name) == nil {
			c.addVariable(c.newVariable(name, t))
		}
	}
}

// addVariable adds a variable that needs no check.
func (c *change) addVariable(d *declaration) {
	c.fresh[d.key] = d
	c.meaningOf(d).fingerprint, c.meaningOf(d).signature = d.variableFingerprint(), "var "+d.key+" "+d.variable.readable
}

// parseVariable gives a variable its syntax. Most are never mentioned again, and need none.
func (d *declaration) parseVariable() {
	if d.name != nil {
		return
	}
	d.piece.imports = imports{}
	for name, path := range d.variable.imports {
		if strings.Contains(d.variable.spelling, name+".") {
			d.piece.imports[name] = path
		}
	}
	if problems := d.piece.parse("", ""); problems != nil {
		panic(fmt.Sprintf("cannot spell a type: %s: %s", d.piece.text, problems[0].message))
	}
	d.name = declaredBy(d.piece.declaration())[0]
}

func (v *variable) qualify(pkg *types.Package) string {
	if pkg.Path() == "main" {
		return ""
	}
	v.imports[pkg.Name()] = pkg.Path()
	return pkg.Name()
}

func (v *variable) leaf(owner string, t types.Type) string {
	name := hiddenMark + owner + hiddenMark + strconv.Itoa(len(v.leaves))
	v.leaves[name] = t
	return name
}

func (v *variable) spell(owner string, t types.Type) string {
	before := len(v.mentions)
	spelling := v.spellParts(owner, types.Unalias(t))
	if len(v.mentions) == before {
		return v.leaf(owner, withoutOwnAliases(t))
	}
	return spelling
}

// withoutOwnAliases keeps the names any and byte, which messages should use.
func withoutOwnAliases(t types.Type) types.Type {
	if alias, ok := t.(*types.Alias); ok && alias.Obj().Pkg() != nil && alias.Obj().Pkg().Path() == "main" {
		return types.Unalias(t)
	}
	return t
}

func (v *variable) spellParts(owner string, t types.Type) string {
	spell := func(t types.Type) string { return v.spell(owner, t) }
	switch t := t.(type) {
	case *types.Named:
		name := t.Obj().Name()
		if keyOf(t.Obj()) != "" {
			v.mentions = append(v.mentions, name)
		} else if t.TypeArgs().Len() > 0 {
			name = v.leaf(owner, t.Origin())
		}
		return name + v.spellArguments(owner, t)
	case *types.Pointer:
		return "*" + spell(t.Elem())
	case *types.Slice:
		return "[]" + spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), spell(t.Elem()))
	case *types.Map:
		return "map[" + spell(t.Key()) + "]" + spell(t.Elem())
	case *types.Chan:
		return []string{types.SendRecv: "chan", types.SendOnly: "chan<-", types.RecvOnly: "<-chan"}[t.Dir()] + " (" + spell(t.Elem()) + ")"
	case *types.Signature:
		return "func" + v.spellSignature(owner, t)
	case *types.Interface:
		var methods []string
		for m := range t.Methods() {
			methods = append(methods, m.Name()+v.spellSignature(owner, m.Signature()))
		}
		return "interface{" + strings.Join(methods, ";") + "}"
	case *types.Struct:
		var fields []string
		for i, field := range slices.Collect(t.Fields()) {
			text := field.Name() + " " + spell(field.Type())
			if field.Embedded() {
				text = types.TypeString(field.Type(), v.qualify) // its spelling is its name
			}
			if t.Tag(i) != "" {
				text += " " + strconv.Quote(t.Tag(i))
			}
			fields = append(fields, text)
		}
		return "struct{" + strings.Join(fields, ";") + "}"
	}
	return ""
}

func (v *variable) spellArguments(owner string, t *types.Named) string {
	var args []string
	for arg := range t.TypeArgs().Types() {
		args = append(args, v.spell(owner, arg))
	}
	if args == nil {
		return ""
	}
	return "[" + strings.Join(args, ",") + "]"
}

func (v *variable) spellSignature(owner string, t *types.Signature) string {
	var in, out []string
	for i, parameter := range slices.Collect(t.Params().Variables()) {
		if t.Variadic() && i == t.Params().Len()-1 {
			in = append(in, "..."+v.spell(owner, parameter.Type().Underlying().(*types.Slice).Elem()))
		} else {
			in = append(in, v.spell(owner, parameter.Type()))
		}
	}
	for result := range t.Results().Variables() {
		out = append(out, v.spell(owner, result.Type()))
	}
	return "(" + strings.Join(in, ",") + ") (" + strings.Join(out, ",") + ")"
}
