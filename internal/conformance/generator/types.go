package generator

import (
	"fmt"
	"slices"
	"strings"
)

type kind int

const (
	signed kind = iota
	unsigned
	float
	text
	boolean
	array
	record
	// The rest refer to something.
	slice   // never empty, so that it can be indexed
	mapping // never nil, like those below
	pointer
	function
	shape
	anything // holds only plain values, so that it can be compared and has no cycles
)

// A typ is a Go type. Two are the same if their texts are.
type typ struct {
	kind      kind
	text      string
	size      int  // the bits of a number, or the length of an array
	key, elem *typ // also a function's parameter and result
	fields    []field
	methods   bool // Size on the value, and Grow on the pointer
}

type field struct {
	name string
	*typ
}

var (
	intType    = &typ{kind: signed, text: "int", size: 64}
	stringType = &typ{kind: text, text: "string"}
	boolType   = &typ{kind: boolean, text: "bool"}
	anyType    = &typ{kind: anything, text: "any"}
	shapeType  = &typ{kind: shape, text: "Shape"}
)

func sliceOf(t *typ) *typ   { return &typ{kind: slice, text: "[]" + t.text, elem: t} }
func pointerTo(t *typ) *typ { return &typ{kind: pointer, text: "*" + t.text, elem: t} }
func funcOf(param, result *typ) *typ {
	return &typ{kind: function, text: fmt.Sprintf("func(%s) %s", param, result), key: param, elem: result}
}

func (t *typ) String() string { return t.text }

// holds reports whether t or any part of it has one of kinds.
func (t *typ) holds(kinds ...kind) bool {
	return t != nil && (slices.Contains(kinds, t.kind) || t.key.holds(kinds...) || t.elem.holds(kinds...) ||
		slices.ContainsFunc(t.fields, func(f field) bool { return f.holds(kinds...) }))
}

func (t *typ) isInteger() bool  { return t.kind <= unsigned }
func (t *typ) isNumber() bool   { return t.kind <= float }
func (t *typ) isOrdered() bool  { return t.kind <= text }
func (t *typ) isPlain() bool    { return !t.needsValue() && !t.holds(anything) }
func (t *typ) isKey() bool      { return t.isPlain() && !t.holds(float) }
func (t *typ) comparable() bool { return !t.holds(slice, mapping, function) }
func (t *typ) hasLength() bool  { return t.kind == text || t.kind == slice || t.kind == mapping }
func (t *typ) hasZero() bool    { return !t.needsValue() }

// needsValue reports whether an expression could panic on the zero value.
func (t *typ) needsValue() bool { return t.holds(slice, mapping, pointer, function, shape) }

func (g *generator) anyType() *typ { return pick(g, g.types...) }

// typeWhere picks a type that passes a test. One must exist.
func (g *generator) typeWhere(test func(*typ) bool) *typ {
	return pick(g, slices.DeleteFunc(slices.Clone(g.types), func(t *typ) bool { return !test(t) })...)
}

func (g *generator) typeOf(k kind) *typ {
	return g.typeWhere(func(t *typ) bool { return t.kind == k })
}

// declareTypes chooses a few types, so that the program's values often meet.
func (g *generator) declareTypes() {
	g.types = []*typ{intType, stringType, boolType}
	for _, k := range []kind{signed, unsigned, float} {
		size := pick(g, 8, 16, 32, 64)
		if k == float {
			size = pick(g, 32, 64)
		}
		g.types = append(g.types, &typ{kind: k, text: fmt.Sprint([]string{"int", "uint", "float"}[k], size), size: size})
	}
	g.declareNamed(g.anyType())
	g.declareNamed(g.structOf((*typ).isPlain))
	g.types = append(g.types, anyType, shapeType)
	kinds := []kind{array, record, record, slice, mapping, pointer, function}
	g.Shuffle(len(kinds), func(i, j int) { kinds[i], kinds[j] = kinds[j], kinds[i] })
	for _, k := range kinds {
		if t := g.composite(k); k != pointer && (g.oneIn(3) || strings.HasPrefix(t.text, "struct") && !g.oneIn(4)) {
			g.declareNamed(t)
		} else {
			g.types = append(g.types, t)
		}
	}
}

func (g *generator) composite(k kind) *typ {
	elem := g.anyType()
	switch k {
	case array:
		size := 1 + g.IntN(3)
		return &typ{kind: array, text: fmt.Sprintf("[%d]%s", size, elem), size: size, elem: elem}
	case slice:
		return sliceOf(elem)
	case mapping:
		key, elem := g.typeWhere((*typ).isKey), g.typeWhere((*typ).hasZero)
		return &typ{kind: mapping, text: fmt.Sprintf("map[%s]%s", key, elem), key: key, elem: elem}
	case pointer:
		return pointerTo(elem)
	case function:
		return funcOf(g.anyType(), elem)
	}
	if right := g.anyType(); g.oneIn(3) {
		return &typ{kind: record, text: fmt.Sprintf("Pair[%s, %s]", elem, right), fields: []field{{"Left", elem}, {"Right", right}}}
	}
	return g.structOf(func(*typ) bool { return true })
}

func (g *generator) structOf(allowed func(*typ) bool) *typ {
	t := &typ{kind: record}
	var lines []string
	for i := range 1 + g.IntN(3) {
		f := field{g.local(pick(g, "F", "f")), g.typeWhere(allowed)}
		line := f.name + " " + f.text
		if embedded := g.anyType(); i == 0 && strings.HasPrefix(embedded.text, "T") && allowed(embedded) {
			f, line, t.methods = field{embedded.text, embedded}, embedded.text, embedded.methods
		}
		t.fields, lines = append(t.fields, f), append(lines, line)
	}
	t.text = "struct{ " + strings.Join(lines, "; ") + " }"
	return t
}

// declareNamed gives a type a name and, if it is plain, methods.
func (g *generator) declareNamed(underlying *typ) {
	t := *underlying
	t.text = g.global("T")
	g.declare("type %s %s", &t, underlying)
	if t.isPlain() && (!t.methods || g.oneIn(2)) { // or else it keeps the promoted ones
		g.declareMethods(&t)
		t.methods = true
	}
	if t.methods && t.isPlain() {
		g.shapes = append(g.shapes, &t)
	}
	g.types = append(g.types, &t)
}

func (g *generator) declareMethods(t *typ) {
	defer g.enter()()
	g.scope = scope{variables: []variable{{"self", t, true}, {"n", intType, true}}, pure: true}
	g.declare("func (self %s) Size(n int) int { return %s }", t, g.expression(intType, 2))
	g.variables[0].name = "(*self)"
	g.declare("func (self *%s) Grow(n int) { *self = %s }", t, g.expression(t, 2))
	if g.oneIn(2) {
		g.declare(`func (self %s) %s() string { return fmt.Sprint("<%[1]s ", %[3]s, ">") }`, t, pick(g, "String", "String", "Error"), g.plainView(t))
	}
}

// plainView is something of the receiver that prints without calling its methods.
func (g *generator) plainView(t *typ) string {
	switch t.kind {
	case record:
		return "self." + pick(g, t.fields...).name
	case array:
		return "self[0]"
	}
	return []string{"int64", "uint64", "float64", "string", "bool"}[t.kind] + "(self)"
}
