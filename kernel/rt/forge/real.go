package forge

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

// Real returns t as the compiler would have made it, with its latest methods.
func (t *Type) Real() reflect.Type { return t.record().reflected() }

func (t *Type) record() *record {
	if r := t.real.Load(); r != nil {
		return r
	}
	mu.Lock()
	defer mu.Unlock()
	r := recordOf(t.realDraft())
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

// part returns the real type of one of t's parts, and notes that t must follow it.
func (t *Type) part(p *Type) reflect.Type {
	if p.Native == nil {
		if p.users == nil {
			p.users = map[*Type]bool{}
		}
		p.users[t] = true
	}
	return p.realDraft()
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
		for i, f := range t.Fields {
			fields[i] = reflect.StructField{Name: f.Name, PkgPath: f.PkgPath, Tag: reflect.StructTag(f.Tag), Type: t.part(f.Type)}
		}
		t.draft = reflect.StructOf(fields)
	default:
		t.draft = t.literal(t.part, t.Dir, t.Variadic)
	}
	forged.Store(recordOf(t.draft), t)
}

func (t *Type) isPlainStruct() bool {
	return !slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Embedded })
}

func (t *Type) forgeReal(name string) {
	r := newRecord(t.shapeOf(), name, len(t.In)+len(t.Out), len(t.methods))
	t.draft = r.reflected()
	forged.Store(r, t)
	if t.Name != "" {
		r.flags |= isNamed
		r.methodList().pkgPath = nameOffset(t.PkgPath, "")
	}
	pointer := newRecord(reflect.TypeFor[*byte](), "*"+name, 0, len(t.pointerMethods))
	as[elemRecord](pointer).elem = r
	r.pointerTo = offsetOf(unsafe.Pointer(pointer))

	switch t.Kind {
	case reflect.Struct:
		r.setFields(func(i int) (*byte, reflect.Type) {
			if path := t.Fields[i].PkgPath; path != "" {
				as[structRecord](r).pkgPath = plainName(path)
			}
			return t.Fields[i].encodedName(), t.part(t.Fields[i].Type)
		})
	case reflect.Interface:
		required := keep(make([]requirementRecord, len(t.Requires)))
		for i, m := range t.Requires {
			required[i] = requirementRecord{m.nameOffset(), t.signatureOffset(m)}
		}
		as[interfaceRecord](r).methods = required
	default:
		r.adopt(t.literal(t.part, t.Dir, t.Variadic))
	}
	t.writeMethods(r, t.methods)
	t.writeMethods(pointer, t.pointerMethods)
}

func (t *Type) signatureOffset(m Method) int32 {
	return offsetOf(unsafe.Pointer(recordOf(t.part(m.Type))))
}

func (t *Type) writeMethods(r *record, methods []Method) {
	records, exported := make([]methodRecord, len(methods)), 0
	for i, m := range methods {
		// An interface passes its data word, which usually points at the value.
		viaInterface := m.Code
		if r.flags&isDirect == 0 {
			same := func(p Method) bool { return p.Name == m.Name && p.PkgPath == m.PkgPath }
			viaInterface = t.pointerMethods[slices.IndexFunc(t.pointerMethods, same)].Code
		}
		records[i] = methodRecord{m.nameOffset(), t.signatureOffset(m), offsetOf(viaInterface), offsetOf(m.Code)}
		if m.PkgPath == "" {
			exported++
		}
	}
	r.setMethods(records, exported)
}

// spelling is what %T prints for a struct or interface literal.
func (t *Type) spelling() string {
	var parts []string
	for _, m := range t.Requires {
		name := m.Name
		if m.PkgPath != "" {
			name = m.PkgPath[strings.LastIndex(m.PkgPath, "/")+1:] + "." + name
		}
		parts = append(parts, name+strings.TrimPrefix(t.part(m.Type).String(), "func"))
	}
	for _, f := range t.Fields {
		text := t.part(f.Type).String()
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
