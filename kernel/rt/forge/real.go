package forge

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/loopbook/loopbook/kernel/rt/machine"
)

// Real returns t as the compiler would have made it.
func (t *Type) Real() reflect.Type { return t.record().Type() }

func (t *Type) record() *machine.Record {
	if r := t.real.Load(); r != nil {
		return r
	}
	mu.Lock()
	defer mu.Unlock()
	r := machine.RecordOf(t.realDraft())
	t.real.Store(r)
	return r
}

func (t *Type) realDraft() reflect.Type {
	switch {
	case t.Native != nil:
		return t.Native
	case t.draft != nil:
	case t.Name != "":
		t.forgeReal(t.Name)
	case t.IsEmptyInterface():
		t.draft = reflect.TypeFor[any]()
	default:
		t.buildLiteral()
	}
	return t.draft
}

// buildLiteral asks reflect where it can, which finds an identical compiled type.
func (t *Type) buildLiteral() {
	switch {
	case t.Kind == reflect.Interface || t.Kind == reflect.Struct && !t.isPlainStruct():
		// Spelling builds the parts, and they may lead back here through a name.
		if spelling := t.spelling(); t.draft == nil {
			t.forgeReal(spelling)
		}
		return
	case t.Kind == reflect.Struct:
		fields := make([]reflect.StructField, len(t.Fields))
		for i := range fields {
			fields[i] = t.realField(i)
		}
		t.draft = reflect.StructOf(fields)
	default:
		t.draft = t.literal((*Type).realDraft, t.Dir, t.Variadic)
	}
	forged.Store(t.draft, true)
}

func (t *Type) isPlainStruct() bool {
	return !slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Embedded })
}

func (t *Type) realField(i int) reflect.StructField {
	if t.Model != nil {
		return t.Model.Field(i)
	}
	f := t.Fields[i]
	return reflect.StructField{Name: f.Name, PkgPath: f.PkgPath, Tag: reflect.StructTag(f.Tag), Anonymous: f.Embedded, Type: f.Type.realDraft()}
}

func (t *Type) forgeReal(spelling string) {
	r := machine.NewRecord(t.shapeOf(), spelling, len(t.In)+len(t.Out))
	t.draft = r.Type()
	forged.Store(t.draft, true)
	if t.Name != "" {
		r.Declare(t.PkgPath)
	}
	t.own.Of, t.ofPointer.Of = r, r.NewPointer()

	switch t.Kind {
	case reflect.Struct:
		r.SetFields(t.realField)
	case reflect.Interface:
		r.Require(realMethods(t.Requires))
	default:
		r.Adopt(t.literal((*Type).realDraft, t.Dir, t.Variadic))
	}
	t.writeMethods()
}

// spelling is what %T prints for a struct or interface literal.
func (t *Type) spelling() string {
	var parts []string
	for _, m := range t.Requires {
		name := m.Name
		if m.PkgPath != "" {
			name = m.PkgPath[strings.LastIndex(m.PkgPath, "/")+1:] + "." + name
		}
		parts = append(parts, name+strings.TrimPrefix(m.Type.realDraft().String(), "func"))
	}
	for _, f := range t.Fields {
		text := f.Type.realDraft().String()
		if !f.Embedded {
			text = f.Name + " " + text
		}
		if f.Tag != "" {
			text += " " + strconv.Quote(f.Tag)
		}
		parts = append(parts, text)
	}
	return t.Kind.String() + " { " + strings.Join(parts, "; ") + " }"
}
