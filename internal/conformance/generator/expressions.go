package generator

import (
	"fmt"
	"slices"
	"strings"
)

// A place is a variable, or a part of one.
type place struct {
	text string
	*typ
	writable bool
}

// places lists what the variables in scope lead to.
func (g *generator) places() (all []place) {
	var visit func(p place, depth int)
	visit = func(p place, depth int) {
		if all = append(all, p); depth == 0 {
			return
		}
		switch p.kind {
		case record:
			for _, f := range p.fields {
				visit(place{p.text + "." + f.name, f.typ, p.writable}, depth-1)
			}
		case array:
			visit(place{fmt.Sprintf("%s[%d]", p.text, g.IntN(p.size)), p.elem, p.writable}, depth-1)
		case slice:
			visit(place{p.text + pick(g, "[0]", "[len("+p.text+")-1]"), p.elem, !g.pure}, depth-1)
		case pointer:
			visit(place{"(*" + p.text + ")", p.elem, !g.pure}, depth-1)
		}
	}
	for _, v := range g.variables {
		visit(place{v.name, v.typ, !v.readOnly}, 3)
	}
	return all
}

func (g *generator) placeWhere(test func(place) bool) (place, bool) {
	found := slices.DeleteFunc(g.places(), func(p place) bool { return !test(p) })
	if len(found) == 0 {
		return place{}, false
	}
	return pick(g, found...), true
}

// expression writes a value of exactly type t that is not a constant.
func (g *generator) expression(t *typ, depth int) string {
	if p, ok := g.placeWhere(func(p place) bool { return p.typ.text == t.text }); ok && (depth <= 0 || g.oneIn(3)) {
		return p.text
	}
	if depth <= 0 || !t.isOrdered() && t.kind != boolean && g.oneIn(2) {
		if t.kind <= boolean || t.kind >= shape {
			return fmt.Sprintf("Var[%s](%s)", t, g.literal(t, depth))
		}
		return "(" + g.literal(t, depth) + ")"
	}
	return g.firstOf(
		func() string { return g.operation(t, depth-1) },
		func() string { return g.operation(t, depth-1) },
		func() string { return g.call(t, depth-1) },
		func() string { return g.genericCall(t, depth-1) },
	)
}

// operand writes a value that is assignable to t.
func (g *generator) operand(t *typ, depth int) string {
	if g.oneIn(3) {
		return "(" + g.literal(t, depth) + ")" // it may stand in the header of an if
	}
	return g.expression(t, depth)
}

func (g *generator) operands(types []*typ, depth int) string {
	var all []string
	for _, t := range types {
		all = append(all, g.operand(t, depth))
	}
	return list(all)
}

// literal writes a constant or a new value. At depth 0, evaluating it prints nothing.
func (g *generator) literal(t *typ, depth int) string {
	part := func(t *typ) string {
		if depth <= 0 {
			return g.literal(t, 0)
		}
		return g.operand(t, depth-1)
	}
	switch t.kind {
	case signed:
		return pick(g, "0", "1", "2", "(-1)", "'a'", "3.0", fmt.Sprint(g.IntN(100)), fmt.Sprintf("(1<<%d - 1)", t.size-1), fmt.Sprintf("(-1 << %d)", t.size-1))
	case unsigned:
		return pick(g, "0", "1", "7", "0x80", fmt.Sprint(g.IntN(256)), fmt.Sprintf("(1<<%d - 1)", t.size))
	case float:
		return pick(g, "0", "1", "0.1", "(-2.5)", "1e10", "(1.0 / 3)", "(7 / 2)")
	case text:
		return pick(g, `""`, `"a"`, `"go"`, `"héllo"`, `"世界"`, `"\xff\n"`, "`%d`")
	case boolean:
		return pick(g, "true", "false")
	case array, slice:
		size := t.size
		if t.kind == slice {
			size = 1 + g.IntN(3)
		}
		if t.elem.hasZero() && g.oneIn(4) {
			return fmt.Sprintf("%s{%d: %s}", t, size-1, part(t.elem))
		}
		return fmt.Sprintf("%s{%s}", t, list(times(size, func() string { return elide(t.elem, part(t.elem)) })))
	case record:
		var values []string
		keyed := g.oneIn(2)
		for _, f := range t.fields {
			if !keyed {
				values = append(values, part(f.typ))
			} else if f.needsValue() || !g.oneIn(3) {
				values = append(values, f.name+": "+part(f.typ))
			}
		}
		return fmt.Sprintf("%s{%s}", t, list(values))
	case mapping:
		return pick(g, fmt.Sprintf("make(%s)", t), fmt.Sprintf("%s{%s: %s}", t, part(t.key), part(t.elem)))
	case pointer:
		if t.elem.kind == record {
			return "(&" + g.literal(t.elem, depth) + ")"
		}
		return fmt.Sprintf(pick(g, "Ptr[%s](%s)", "new((%s)(%s))"), t.elem, part(t.elem))
	case function:
		return fmt.Sprintf("(%s)(func%s)", t, g.function(signature{params: []*typ{t.key}, results: []*typ{t.elem}}, true, min(depth, 1)))
	case shape:
		held := pick(g, g.shapes...)
		return fmt.Sprintf(pick(g, "Var[%s](%s)", "Ptr[%s](%s)"), held, part(held))
	}
	held := g.typeWhere((*typ).isPlain)
	return pick(g, "nil", "1", fmt.Sprintf("(%s)(%s)", held, part(held)), fmt.Sprintf("Var[%s](%s)", held, part(held)))
}

// elide drops the type of an element that is a struct literal and nothing more.
func elide(t *typ, element string) string {
	if rest, ok := strings.CutPrefix(element, t.text+"{"); ok && t.kind == record {
		return "{" + rest
	}
	return element
}

// operation writes an operator or a builtin that gives a t, or nothing.
func (g *generator) operation(t *typ, depth int) string {
	x := func() string { return g.expression(t, depth) }
	y := func() string { return g.operand(t, depth) }
	switch {
	case t.isOrdered() && g.oneIn(8):
		return fmt.Sprintf("%s(%s, %s)", pick(g, "min", "max"), y(), x())
	case t.isInteger():
		return g.integerOperation(t, depth)
	case t.kind == float && g.oneIn(3):
		return fmt.Sprintf("%s(%s)", t, g.expression(g.typeWhere((*typ).isInteger), depth))
	case t.kind == float: // the conversion forbids fused operations, and the bounds keep NaN out of sorts
		return fmt.Sprintf("min(max(%s(%s %s), -1e15), 1e15)", t, x(), pick(g, "+ "+y(), "- "+y(), "* "+y(), "/ 3"))
	case t.kind == text:
		return g.textOperation(t, depth)
	case t.kind == boolean:
		return fmt.Sprintf("%s(%s)", t, g.condition(depth))
	case t.kind == slice:
		return fmt.Sprintf(pick(g, "append(slices.Clip(%[1]s), %[2]s)", "slices.Insert[%[3]s, %[4]s](slices.Clip(%[1]s), 1, %[2]s)", "append(%[3]s{%[2]s}, %[1]s[:1]...)"),
			x(), g.operand(t.elem, depth), t, t.elem)
	case t.kind == mapping:
		return "maps.Clone(" + x() + ")"
	case t.kind == pointer:
		if p, ok := g.placeWhere(func(p place) bool { return p.typ.text == t.elem.text && p.writable }); ok {
			return "(&" + p.text + ")"
		}
	}
	return ""
}

func (g *generator) integerOperation(t *typ, depth int) string {
	x := func() string { return g.expression(t, depth) }
	switch g.IntN(8) {
	case 0:
		return fmt.Sprintf("(%s%s)", pick(g, "-", "^", "+"), x())
	case 1:
		return fmt.Sprintf("(%s %s (%s | 1))", x(), pick(g, "/", "%"), x())
	case 2:
		return fmt.Sprintf("(%s %s (%s & 71))", x(), pick(g, "<<", ">>"), g.expression(g.typeWhere((*typ).isInteger), depth))
	case 3:
		return fmt.Sprintf("%s(%s)", t, g.expression(g.typeWhere((*typ).isInteger), depth))
	case 4:
		return fmt.Sprintf("%s(len(%s))", t, g.expression(g.typeWhere((*typ).hasLength), depth))
	case 5:
		return fmt.Sprintf("(%s %s %s)", g.literal(t, 0), pick(g, "+", "-", "*"), x())
	}
	return fmt.Sprintf("(%s %s %s)", x(), pick(g, "+", "-", "*", "&", "|", "^", "&^"), g.operand(t, depth))
}

func (g *generator) textOperation(t *typ, depth int) string {
	switch g.IntN(5) {
	case 0:
		return fmt.Sprintf("%s(rune(%s))", t, g.expression(g.typeWhere((*typ).isInteger), depth))
	case 1:
		return fmt.Sprintf("%s(%s(%s))", t, pick(g, "[]rune", "[]byte"), g.expression(t, depth))
	case 2:
		return fmt.Sprintf("%s(Short(fmt.Sprint(%s)))", t, g.expression(g.typeWhere((*typ).isPlain), depth))
	case 3:
		return fmt.Sprintf("%s(Short(strings.ToUpper(%s)))", t, g.operand(stringType, depth))
	}
	return fmt.Sprintf("Short(%s + %s)", g.expression(t, depth), g.operand(t, depth))
}

func (g *generator) condition(depth int) string {
	switch g.IntN(6) {
	case 0:
		return fmt.Sprintf("(%s %s %s)", g.expression(boolType, depth), pick(g, "&&", "||"), g.expression(boolType, depth))
	case 1:
		return "!" + g.expression(boolType, depth)
	case 2, 3:
		t := g.typeWhere((*typ).comparable)
		return fmt.Sprintf("(%s %s %s)", g.expression(t, depth), pick(g, "==", "!="), g.operand(t, depth))
	}
	t := g.typeWhere((*typ).isOrdered)
	return fmt.Sprintf("(%s %s %s)", g.expression(t, depth), pick(g, "<", "<=", ">", ">="), g.operand(t, depth))
}

// call writes a call or a map lookup that gives a t, or nothing.
func (g *generator) call(t *typ, depth int) string {
	if t == intType && len(g.shapes) > 0 && g.oneIn(2) {
		receiver := pick(g, g.shapes...)
		if slices.Contains(g.types, shapeType) && g.oneIn(2) {
			receiver = shapeType
		}
		form := pick(g, "%[2]s.Size(%[3]s)", "%[1]s.Size(%[2]s, %[3]s)", "Var(%[2]s.Size)(%[3]s)", "SizeOf(%[2]s, %[3]s)", "Shape(%[2]s).Size(%[3]s)")
		return fmt.Sprintf(form, receiver, g.expression(receiver, depth), g.operand(intType, depth))
	}
	for _, f := range g.functions {
		if f.results[0].text == t.text && g.oneIn(2) {
			return fmt.Sprintf("%s(%s)", f.name, g.operands(f.params, depth))
		}
	}
	p, ok := g.placeWhere(func(p place) bool { return p.key != nil && p.elem.text == t.text })
	switch {
	case !ok:
		return ""
	case p.kind == mapping:
		return fmt.Sprintf("%s[%s]", p.text, g.operand(p.key, depth))
	}
	return fmt.Sprintf("%s(%s)", p.text, g.operand(p.key, depth))
}

func (g *generator) genericCall(t *typ, depth int) string {
	x, other := g.expression(t, depth), g.anyType()
	switch g.IntN(9) {
	case 0:
		return fmt.Sprintf("Pick(%s, %s, %s)", g.condition(depth), x, g.expression(t, depth))
	case 1:
		return fmt.Sprintf("Last[%s](%s, %s)", t, g.operand(t, depth), x)
	case 2:
		return fmt.Sprintf("First(Flip(%s, %s))", g.expression(other, depth), x)
	case 3:
		return fmt.Sprintf("(Pair[%s, %s]{%s, %s}).Swap().Right", t, other, x, g.operand(other, depth))
	case 4:
		return fmt.Sprintf("Map([]%s{%s}, %s)[0]", t, x, g.literal(funcOf(t, t), depth))
	case 5:
		return fmt.Sprintf("func%s(%s)", g.function(signature{params: []*typ{t}, results: []*typ{t}}, true, min(depth, 1)), x)
	case 6:
		if t.isNumber() {
			return fmt.Sprintf("Sum(%s, %s)", x, g.operand(t, depth))
		}
		return fmt.Sprintf("Last(([]%s{%s})...)", t, x)
	}
	return fmt.Sprintf("Trace(%d, %s)", g.label(), x)
}
