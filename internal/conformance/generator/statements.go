package generator

import (
	"fmt"
	"slices"
	"strings"
)

// statement writes one statement, or a few that belong together.
func (g *generator) statement() string {
	choices := []func() string{
		g.declaration, g.declaration, g.assignment, g.assignment, g.update, g.print, g.print, g.tupleAssignment,
		g.commaOK, g.procedureCall, g.methodCall, g.mapChange, g.sliceChange, g.jump, g.deferStatement,
	}
	if g.depth > 0 {
		choices = append(choices,
			g.ifStatement, g.forLoop, g.rangeLoop, g.rangeLoop, g.switchStatement, g.typeSwitch, g.gotoStatement, g.shadowing,
			g.closure, g.capturedLoop, g.panicking, g.errorChain, g.goroutine, g.selectStatement, g.pull,
		)
	}
	return g.firstOf(choices...)
}

func (g *generator) statementList(n int) string {
	return strings.Join(times(n, func() string { return g.statement() + "\n" }), "")
}

// block writes the inside of a block, in which more jumps are valid.
func (g *generator) block(jumps ...string) string {
	defer g.enter()()
	g.depth--
	g.jumps = append(g.jumps, jumps...)
	return "\n" + g.statementList(1+g.IntN(3))
}

// show prints a value. That also uses a variable, as the compiler demands.
func (g *generator) show(value string, t *typ) string {
	verb := pick(g, "%v", "%v", "%+v", "%#v", "%T")
	switch {
	case t.kind == pointer && !t.elem.holds(function):
		value = "*" + value
	case t.holds(function):
		verb = "%T"
	}
	return fmt.Sprintf(`fmt.Printf("%d: %s\n", %s)`, g.label(), verb, value)
}

// bindShown adds a variable to the scope, and returns a statement that prints it.
func (g *generator) bindShown(t *typ) (name, shown string) {
	name = g.bind(t)
	return name, g.show(name, t)
}

func (g *generator) print() string {
	t := g.anyType()
	return g.show(g.expression(t, 2), t)
}

func (g *generator) declaration() string {
	t := g.anyType()
	declaration := pick(g, "%s := "+escape(g.expression(t, 2)), "var %s "+t.text+" = "+escape(g.operand(t, 2)))
	if t.hasZero() && g.oneIn(4) {
		declaration = "var %s " + t.text
	}
	name, shown := g.bindShown(t)
	return fmt.Sprintf(declaration, name) + "\n" + shown
}

func escape(text string) string { return strings.ReplaceAll(text, "%", "%%") }

// target picks something to change.
func (g *generator) target(test func(*typ) bool) (place, bool) {
	return g.placeWhere(func(p place) bool { return p.writable && test(p.typ) })
}

func always(*typ) bool { return true }

func (g *generator) assignment() string {
	p, ok := g.target(always)
	if !ok {
		return ""
	}
	return p.text + " = " + g.operand(p.typ, 2)
}

func (g *generator) update() string {
	p, ok := g.target((*typ).isInteger)
	if !ok {
		return ""
	}
	return p.text + g.updateOf(p.typ)
}

func (g *generator) updateOf(t *typ) string {
	operator := pick(g, " += ", " -= ", " *= ", " ^= ", " |= ", " &^= ")
	return pick(g, "++", "--", " <<= 3", " >>= 1", " /= 3", " %= 5", operator+g.operand(t, 1), operator+g.operand(t, 1))
}

func (g *generator) tupleAssignment() string {
	a, ok := g.target(always)
	if !ok {
		return ""
	}
	b, _ := g.target(func(t *typ) bool { return t.text == a.typ.text })
	c, _ := g.target(always)
	switch g.IntN(3) {
	case 0:
		return fmt.Sprintf("%s, %s = %[2]s, %[1]s", a.text, b.text)
	case 1:
		return fmt.Sprintf("%s, %s = Flip(%s, %s)", a.text, c.text, g.expression(c.typ, 1), g.expression(a.typ, 1))
	}
	return fmt.Sprintf("%s, _, %s = %s, %s, %s", a.text, c.text, g.operand(a.typ, 1), g.expression(g.anyType(), 1), g.operand(c.typ, 1))
}

func (g *generator) commaOK() string {
	t := g.typeWhere((*typ).isPlain)
	value := fmt.Sprintf("%s.(%s)", g.expression(anyType, 1), t)
	if g.oneIn(2) {
		m := g.typeOf(mapping)
		t, value = m.elem, fmt.Sprintf("%s[%s]", g.expression(m, 1), g.operand(m.key, 1))
	}
	if p, ok := g.target(func(u *typ) bool { return u.text == t.text }); ok && g.oneIn(2) {
		return fmt.Sprintf("%s, _ = %s", p.text, value)
	}
	name, shown := g.bindShown(t)
	ok, okShown := g.bindShown(boolType)
	return fmt.Sprintf("%s, %s := %s\n%s\n%s", name, ok, value, shown, okShown)
}

func (g *generator) procedureCall() string {
	if g.pure || len(g.procedures) == 0 {
		return ""
	}
	return g.callOf(pick(g, g.procedures...))
}

// callOf calls f in a statement of its own, and shows the results.
func (g *generator) callOf(f signature) string {
	call := fmt.Sprintf("%s(%s)", f.name, g.operands(f.params, 1))
	if len(f.results) == 0 {
		return call
	}
	var names, shown []string
	for _, t := range f.results {
		name, show := g.bindShown(t)
		names, shown = append(names, name), append(shown, show)
	}
	return fmt.Sprintf("%s := %s\n%s", list(names), call, strings.Join(shown, "\n"))
}

func (g *generator) methodCall() string {
	p, ok := g.target(func(t *typ) bool { return t.methods || strings.HasPrefix(t.text, "Pair[") })
	switch {
	case !ok:
		return ""
	case !p.methods:
		return fmt.Sprintf("%s.SetLeft(%s)", p.text, g.operand(p.fields[0].typ, 1))
	}
	form := pick(g, "%[1]s.Grow(%[3]s)", "(*%[2]s).Grow(&%[1]s, %[3]s)", "Var(%[1]s.Grow)(%[3]s)", "Var[interface{ Grow(int) }](&%[1]s).Grow(%[3]s)",
		"{\nsize := %[1]s.Size\n%[1]s.Grow(%[3]s)\nfmt.Println(size(1), %[1]s.Size(1))\n}")
	return fmt.Sprintf(form, p.text, p.typ, g.operand(intType, 1))
}

func (g *generator) mapChange() string {
	m, ok := g.target(func(t *typ) bool { return t.kind == mapping })
	if !ok || g.pure {
		return ""
	}
	key := g.operand(m.key, 1)
	switch {
	case g.oneIn(5):
		return pick(g, fmt.Sprintf("delete(%s, %s)", m.text, key), "clear("+m.text+")")
	case m.elem.isInteger() && g.oneIn(2):
		return fmt.Sprintf("%s[%s]%s", m.text, key, g.updateOf(m.elem))
	}
	return fmt.Sprintf("%s[%s] = %s", m.text, key, g.operand(m.elem, 1))
}

func (g *generator) sliceChange() string {
	s, ok := g.target(func(t *typ) bool { return t.kind == slice })
	if !ok || g.pure {
		return ""
	}
	forms := []string{
		"slices.Reverse(%[1]s)", "copy(%[1]s[1:], %[1]s)", "%[1]s = %[1]s[len(%[1]s)/2:]", "%[1]s = %[1]s[:1:1]",
		"_ = append(%[1]s[:0], %[2]s)", "%[1]s[uint(%[3]s)%%uint(len(%[1]s))] = %[2]s",
	}
	if s.elem.isOrdered() && s.elem.kind != float {
		forms = append(forms, "slices.Sort(%[1]s)", "slices.SortFunc(%[1]s, func(a, b %[4]s) int { return cmp.Compare(b, a) })")
	}
	return fmt.Sprintf(pick(g, forms...), s.text, g.operand(s.elem, 1), g.expression(intType, 1), s.elem)
}

func (g *generator) returnStatement() string {
	if g.named && g.oneIn(3) {
		return "return"
	}
	return "return " + g.operands(g.results, min(g.depth, 1))
}

func (g *generator) jump() string {
	jumps := g.jumps
	if g.canReturn {
		jumps = append(slices.Clip(jumps), g.returnStatement())
	}
	if len(jumps) == 0 {
		return ""
	}
	return fmt.Sprintf("if %s {\n%s\n}", g.condition(1), pick(g, jumps...))
}

func (g *generator) deferStatement() string {
	switch {
	case !g.canReturn: // at the top of a notebook, it would run when its cell ends
		return ""
	case g.depth <= 0 || g.oneIn(2):
		return "defer " + g.print()
	}
	t := g.anyType()
	return fmt.Sprintf("defer func%s(%s)", g.function(signature{params: []*typ{t}}, false, g.depth-1), g.operand(t, 1))
}
