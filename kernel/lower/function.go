package lower

// A function becomes a flat list of statements, with all its variables declared
// in code that is jumped over.
//
//	func double(n int) int { return 2 * n }
//
//	func F_double_1(r0 int) (int) {
//		goto start
//		var at *Site
//	start:
//		if PollF_double_1 { at = site_2; if enter_3() { ... } }
//		r0 = 2 * r0
//		return r0
//	}
//
// yaegi's named results do not start at zero, and it cannot be stopped safely.
// The poll is where Stop, a stack overflow and a newer definition are noticed, and
// where a goroutine under package sched is sent to the instrumented version.

import (
	"fmt"
	"go/token"
	"reflect"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/internal/sim"
	"github.com/loopbook/loopbook/kernel/rt"
)

// A function is the lowering of one function's body.
type function struct {
	*build
	fn     *ssa.Function
	record *rt.Function

	prologue  *prologue
	registers registers
	assigned  map[ssa.Value][]*register // one for each part of a tuple
	named     map[ssa.Value]string      // values that live in an enclosing frame
	folded    map[ssa.Instruction]bool  // written out where they are used
	appended  map[ssa.Value]ssa.Value   // the only element of an append's slice
	loops     map[*ssa.BasicBlock]*sim.Loop
	madeNames map[token.Pos]string // see madeFor

	blocks   []*block
	starts   []*block            // by go/ssa's index
	ordered  [][]ssa.Instruction // likewise
	current  *block
	hasLabel bool

	at    token.Pos // of the instruction being lowered
	site  *site     // what the variable at holds, if known
	sites []*site
}

func (b *build) lowerFunction(fn *ssa.Function) {
	b.owner = outermost(fn)
	f := &function{
		build: b, fn: fn, record: b.functions[fn], at: fn.Pos(), prologue: &prologue{names: map[view]string{}},
		assigned: map[ssa.Value][]*register{}, named: map[ssa.Value]string{},
		loops: map[*ssa.BasicBlock]*sim.Loop{}, folded: map[ssa.Instruction]bool{}, appended: map[ssa.Value]ssa.Value{},
	}
	fmt.Fprintf(&b.globals, "var %s bool\n", f.record.PollName())
	for i, free := range fn.FreeVars {
		f.named[free] = fmt.Sprint("free", i)
	}
	f.begin(new(block))
	var text string
	if fn.Recover != nil {
		text = f.guarded()
	} else {
		text = f.unguarded()
	}
	if f.record.Slot == nil {
		fmt.Fprintf(&b.body, "\n%s\n", f.factory(text))
	} else {
		fmt.Fprintf(&b.body, "\nfunc %s%s\n", f.record.Symbol, text)
	}
}

// unguarded returns the signature and body of a function that defers nothing.
func (f *function) unguarded() string {
	parameters := f.receiveParameters()
	f.enter(parameters, true)
	f.lowerBlocks()
	return f.finish(f.results())
}

func (f *function) receiveParameters() (parameters []*register) {
	var written []string
	for _, p := range f.fn.Params {
		r := f.result(p)
		r.parameter = true
		parameters, written = append(parameters, r), append(written, r.written())
	}
	if written != nil {
		f.emit("// %s", strings.Join(written, ", "))
	}
	return parameters
}

func (f *function) results() []reflect.Type {
	var layouts []reflect.Type
	for result := range f.fn.Signature.Results().Variables() {
		layouts = append(layouts, f.layoutOf(result.Type()))
	}
	return layouts
}

// enter polls, and passes the call on if another version of the function is to take it.
func (f *function) enter(parameters []*register, sited bool) {
	f.emit("if %s {", f.record.PollName())
	before := f.current
	f.follow()
	if sited {
		f.mark()
	}
	record := f.record
	f.emit("if %s() {", f.instrument(f.export("enter", reflect.ValueOf(record.Enter)), func() any { return record.EnterInstrumented }))
	if sited {
		f.emit("at = nil")
	}
	results := f.temporaries(f.results())
	f.emitCall(results, f.otherVersion(), texts(parameters)...)
	f.emit("return %s", strings.Join(texts(results), ", "))
	f.emit("}")
	f.emit("}")
	f.follow()
	before.next, f.site = append(before.next, f.current), nil
}

// otherVersion returns the func value that a call is passed on to.
func (f *function) otherVersion() string {
	record, layout := f.record, f.functionLayout(f.fn)
	var free []string
	var captured []reflect.Type
	for _, v := range f.fn.FreeVars {
		free, captured = append(free, f.named[v]), append(captured, f.layoutOf(v.Type()))
	}
	as := layout
	if record.Slot == nil {
		as = signature(captured, layout)
	}
	other := f.export("other", record.Other(as))
	f.instrumented[other] = func() reflect.Value { return record.Ordinary(as) }
	if record.Slot != nil {
		return other
	}
	made := f.registers.add(layout)
	f.emitCall([]*register{made}, other, free...)
	return made.String()
}

// finish allocates variables, and returns the signature and body.
func (f *function) finish(results []reflect.Type) string {
	var parameters, resultNames []string
	var declarations strings.Builder
	for _, v := range f.registers.allocate(f.blocks) {
		if v.parameter {
			parameters = append(parameters, v.name()+" "+f.typeName(v.layout))
		} else {
			fmt.Fprintf(&declarations, "var %s %s\n", v.name(), f.typeName(v.layout))
		}
	}
	for _, layout := range results {
		resultNames = append(resultNames, f.typeName(layout))
	}
	f.resolveBounds(len(results), len(parameters))
	header := "(" + strings.Join(parameters, ", ") + ") "
	if len(results) > 0 {
		header += "(" + strings.Join(resultNames, ", ") + ") "
	}
	return fmt.Sprintf("%s{\ngoto start\nvar at *Site\n%s%sstart: ;\n%s%s}", header, &declarations, &f.prologue.declarations, &f.prologue.statements, f.statements())
}

func (f *function) statements() string {
	var lines []string
	labels := map[string]bool{}
	for i, b := range f.blocks {
		lines = append(lines, b.label)
		for _, l := range b.lines {
			switch {
			case l.to != nil && l.to.root() == l.from.root(), strings.HasPrefix(l.text, "// "):
			case l.jump != nil && i+1 < len(f.blocks) && f.blocks[i+1] == l.jump:
			default:
				if l.jump != nil {
					labels[l.jump.label] = true
				}
				lines = append(lines, f.registers.substitute(l.text, func(_ byte, r *register) string { return r.name() }))
			}
		}
	}
	var text strings.Builder
	for _, l := range lines {
		if labels[l] {
			// yaegi miswires a label on an if, a goto or a return.
			text.WriteString(l + " ;\n")
		} else if l != "" && !strings.HasSuffix(l, ":") {
			text.WriteString(l + "\n")
		}
	}
	return text.String()
}

func (f *function) begin(b *block) { f.blocks, f.current = append(f.blocks, b), b }

// follow begins a block that the current one can run into.
func (f *function) follow() {
	next := new(block)
	f.current.next = append(f.current.next, next)
	f.begin(next)
}

func (f *function) emit(format string, args ...any) {
	f.current.lines = append(f.current.lines, line{text: fmt.Sprintf(format, args...)})
}

func (f *function) temporaries(layouts []reflect.Type) []*register {
	made := make([]*register, len(layouts))
	for i, layout := range layouts {
		made[i] = f.registers.add(layout)
	}
	return made
}

func texts(rs []*register) []string {
	read := make([]string, len(rs))
	for i, r := range rs {
		read[i] = r.String()
	}
	return read
}
