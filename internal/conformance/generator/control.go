package generator

import (
	"fmt"
	"strings"
)

func (g *generator) ifStatement() string {
	defer g.enter()()
	t := g.anyType()
	value := g.expression(t, 1)
	name, shown := g.bindShown(t)
	statement := fmt.Sprintf("if %s := (%s); %s {\n%s%s}", name, value, g.condition(1), shown, g.block())
	if g.oneIn(3) {
		statement += fmt.Sprintf(" else if %s {%s}", g.condition(1), g.block())
	}
	if g.oneIn(2) {
		statement += " else {" + g.block() + "}"
	}
	return statement
}

// loop finishes a loop whose body starts with first. It has a label if the body uses one.
func (g *generator) loop(header, first string) string {
	label := g.local("L")
	body := g.block("break", "continue", "break "+label, "continue "+label)
	if strings.Contains(body, label+"\n") {
		header = label + ":\n" + header
	}
	return header + " {\n" + first + body + "}"
}

// counter adds an int to the scope that no statement will change.
func (g *generator) counter() string {
	name := g.local("i")
	g.variables = append(g.variables, variable{name, intType, true})
	return name
}

func (g *generator) forLoop() string {
	defer g.enter()()
	form := pick(g, "for %[1]s := 0; %[1]s < 3; %[1]s++", "for %[1]s, j := 0, 4; %[1]s < j; %[1]s, j = %[1]s+1, j-1",
		"for %[1]s := Trace(0, 2); Trace(1, %[1]s > 0); %[1]s -= Trace(2, 1)", "for %[1]s := range 2")
	i := g.counter()
	return g.loop(fmt.Sprintf(form, i), g.show(i, intType))
}

func (g *generator) rangeLoop() string {
	defer g.enter()()
	t := g.typeOf(pick(g, text, array, slice, slice, mapping))
	over, key, elem := "(Var("+g.expression(t, 1)+"))", intType, t.elem
	switch {
	case g.oneIn(3):
		form := pick(g, "Each[%s](%s, %s)", "(*List[%s])(nil).Push(%s).Push(%s).All")
		over = fmt.Sprintf(form, t, over, g.expression(t, 1))
		name, shown := g.bindShown(t)
		return g.loop(fmt.Sprintf("for %s := range %s", name, over), shown)
	case t.kind == text:
		elem = &typ{kind: signed, text: "int32", size: 32}
	case t.kind == mapping:
		over, key = "Ordered"+over, t.key
	case t.kind == slice && g.oneIn(2):
		over = pick(g, "slices.All", "slices.Backward") + over
	}
	k, keyShown := g.bindShown(key)
	v, shown := g.bindShown(elem)
	return g.loop(fmt.Sprintf("for %s, %s := range %s", k, v, over), keyShown+"\n"+shown)
}

func (g *generator) switchStatement() string {
	t := g.typeWhere((*typ).comparable)
	tag, value := "Var("+g.expression(t, 1)+")", func() string { return g.expression(t, 1) }
	if g.oneIn(2) {
		tag, value = "", func() string { return g.condition(1) }
	}
	clauses := times(1+g.IntN(2), func() string { return "case " + list(times(1+g.IntN(2), value)) })
	clauses = append(clauses, "default")
	g.Shuffle(len(clauses), func(i, j int) { clauses[i], clauses[j] = clauses[j], clauses[i] })
	statement := "switch " + tag + " {\n"
	for i, clause := range clauses {
		statement += clause + ":" + g.block("break")
		if i < len(clauses)-1 && g.oneIn(3) {
			statement += "fallthrough\n"
		}
	}
	return statement + "}"
}

func (g *generator) typeSwitch() string {
	name := g.local("v")
	clause := func(head string, t *typ) string {
		defer g.enter()()
		g.variables = append(g.variables, variable{name, t, false})
		return head + ":\n" + g.show(name, t) + g.block("break")
	}
	t := g.typeWhere(func(t *typ) bool { return t.isPlain() && t != intType })
	return fmt.Sprintf("switch %s := (%s).(type) {\n%s%s%s%s}", name, g.expression(anyType, 1),
		clause("case "+t.text, t), clause("case nil, int", anyType), pick(g, clause("case Shape", shapeType), ""), clause("default", anyType))
}

func (g *generator) gotoStatement() string {
	defer g.enter()()
	label := g.local("L")
	if g.oneIn(2) {
		return fmt.Sprintf("{\nif %s {\ngoto %s\n}\n{%s}\n%[2]s:\n%[4]s\n}", g.condition(1), label, g.block("goto "+label), g.print())
	}
	i := g.counter()
	return fmt.Sprintf("{\n%s := 0\n%s:\n{%s}\nif %[1]s++; %[1]s < 2 {\ngoto %[2]s\n}\n}", i, label, g.block())
}

// shadowing declares a name again in a block, from its old value.
func (g *generator) shadowing() string {
	if len(g.variables) == 0 || g.named { // a bare return cannot pass a shadowed result
		return ""
	}
	defer g.enter()()
	v := &g.variables[g.IntN(len(g.variables))]
	value := g.expression(v.typ, 1)
	v.readOnly = false
	return fmt.Sprintf("{\n%s := %s\n%s%s}", v.name, value, g.show(v.name, v.typ), g.block())
}

// closure declares a function that changes the variables around it, and calls it twice.
func (g *generator) closure() string {
	f := signature{name: g.local("c"), params: times(g.IntN(2), g.anyType), results: times(g.IntN(3), g.anyType)}
	return fmt.Sprintf("%s := func%s\n%s\n%s\n%s", f.name, g.function(f, false, g.depth-1), g.callOf(f), g.assignment(), g.callOf(f))
}

// capturedLoop calls closures after the iterations that made them have ended.
func (g *generator) capturedLoop() string {
	defer g.enter()()
	header := fmt.Sprintf(pick(g, "for %[1]s := 0; %[1]s < 2; %[1]s++", "for %[1]s := range 2", "for %[1]s := range Each(4, 5)"), g.counter())
	first := g.show(g.variables[len(g.variables)-1].name, intType) + "\n" + g.declaration()
	return fmt.Sprintf("{\nvar later []func()\n%s {\n%s\nlater = append(later, func%s)\n}\nfor _, f := range later {\nf()\nf()\n}\n}",
		header, first, g.function(signature{}, false, 1))
}

// isolated writes the inside of a function literal with no results.
func (g *generator) isolated() string {
	defer g.enter()()
	g.jumps, g.results, g.named, g.canReturn = nil, nil, false, true
	return g.block()
}

func (g *generator) panicking() string {
	t, s, m := g.typeWhere((*typ).isPlain), g.typeOf(slice), g.typeOf(mapping)
	fault := pick(g,
		fmt.Sprintf("panic(%s)", g.expression(t, 1)),
		fmt.Sprintf("panic(fmt.Errorf(\"bad %%v\", %s))", g.expression(t, 1)),
		fmt.Sprintf("x := %s\n_ = x[len(x)+%d]", g.expression(s, 1), g.IntN(2)),
		fmt.Sprintf("x := %s\n_ = x[Var(2):Var(1):len(x)]", g.expression(s, 1)),
		fmt.Sprintf("x := %s\n_ = x[Var(3):]", g.expression(stringType, 1)),
		fmt.Sprintf("x := %s\n_ = x.(%s)", g.expression(anyType, 1), t),
		fmt.Sprintf("x := %s\n_ = x.(Shape)", g.expression(anyType, 1)),
		fmt.Sprintf("x := %s\n_ = 1 / (x - x)", g.expression(g.typeWhere((*typ).isInteger), 1)),
		fmt.Sprintf("var x any = %s\n_ = x == x", g.expression(s, 1)),
		fmt.Sprintf("var x %s\nx[%s] = %s", m, g.literal(m.key, 0), g.literal(m.elem, 0)),
		fmt.Sprintf("var x *%s\nfmt.Println(*x)", t),
		"var x Shape\nx.Size(1)", "var x func()\nx()", "_ = 1 << Var(-1)", "_ = make([]int, Var(-1))", "_ = [2]int(Var([]int{1}))",
		"x := make(chan int)\nclose(x)\nx <- 1", "defer panic(\"second\")\npanic(\"first\")",
		"for range Each(1) {\npanic(\"inside\")\n}",
	)
	handler := pick(g, fmt.Sprintf("Report(%d)", g.label()), "func() { fmt.Println(recover()) }()")
	return fmt.Sprintf("func() {\ndefer %s%s%s\n}()", handler, g.isolated(), fault)
}

func (g *generator) errorChain() string {
	wrapped := fmt.Sprintf(pick(g, `fmt.Errorf("outer: %%w", %s)`, `errors.Join(errors.New("other"), %s)`, "error(%s)"),
		fmt.Sprintf("&Fault{%s, %s}", g.operand(intType, 1), pick(g, "cause", "nil")))
	return fmt.Sprintf(`{
		cause := errors.New("cause")
		err := %s
		fault, ok := errors.AsType[*Fault](err)
		fmt.Println(err, errors.Is(err, cause), ok, fault.Code, errors.As(cause, &fault))
	}`, wrapped)
}

// goroutine starts one and waits for it, so that nothing runs at the same time.
func (g *generator) goroutine() string {
	t := g.anyType()
	if g.oneIn(2) {
		return fmt.Sprintf("{\nvar wg sync.WaitGroup\nwg.Go(func() {%s})\nwg.Wait()\n}", g.isolated())
	}
	defer g.enter()()
	values := g.operands([]*typ{t, t}, 1)
	name, shown := g.bindShown(t)
	return fmt.Sprintf("{\nch := make(chan %s, %d)\ngo func(all ...%[1]s) {\ndefer close(ch)\nfor _, v := range all {\nch <- v\n}\n}(%[3]s)\n%s\n}",
		t, g.IntN(3), values, g.loop("for "+name+" := range ch", shown))
}

// selectStatement has one case ready at a time: the send, the receive, then the send again.
func (g *generator) selectStatement() string {
	defer g.enter()()
	t := g.anyType()
	send := fmt.Sprintf("case ch <- %s:%s", g.operand(t, 1), g.block("break", "continue"))
	name, shown := g.bindShown(t)
	return fmt.Sprintf("{\nch := make(chan %s, %d)\nfor range 3 {\nselect {\n%scase %s := <-ch:\n%s%sdefault:\nfmt.Println(\"none\")\n}\n}\n}",
		t, min(g.IntN(4), 1), send, name, shown, g.block("break"))
}

func (g *generator) pull() string {
	defer g.enter()()
	t := g.typeWhere((*typ).hasZero)
	values := g.operands(times(1+g.IntN(3), func() *typ { return t }), 1)
	name, shown := g.bindShown(t)
	return fmt.Sprintf("{\nnext, stop := iter.Pull(Each[%s](%s))\nfor range 2 {\n%s, _ := next()\n%s\n}\nstop()\n}", t, values, name, shown)
}
