package lower

// The go statement, channel operations and select are calls to package rt.
//
//	go work(n)       go_1(zero_2, work_3, r0)
//	v, ok := <-ch    r2 = receive_4(r0, &r1)
//	select { ... }   r2, r3, r4 = select_5(r0, r1), and then a branch on r2
//
// In yaegi a goroutine's panic ends the process, a blocked operation cannot be
// stopped, and goroutines that share a select statement hang.

import (
	"go/types"
	"reflect"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/loopbook/loopbook/kernel/rt"
	"github.com/loopbook/loopbook/kernel/rt/probe"
)

func (f *function) lowerGo(instr *ssa.Go) {
	f.mark()
	var label string // a literal that is called where it stands carries none of its own
	if callee := instr.Call.StaticCallee(); callee != nil && callee.Parent() != nil {
		label = f.variableOf(callee)
	}
	name := f.bind(label, "go", &instr.Call, f.zero(wordLayout), func(_ unsafe.Pointer, call func()) { rt.Go(call) })
	as := f.values[name].Type()
	f.instrumented[name] = func() reflect.Value { return reflect.MakeFunc(as, probe.Go(label)) }
}

func (f *function) channelOf(v ssa.Value) rt.Channel {
	return rt.Channel{Layout: f.layoutOf(v.Type())}
}

func (f *function) lowerMakeChan(instr *ssa.MakeChan) {
	c, size := f.channelOf(instr), f.asInt(instr.Size)
	f.mark()
	name := f.sharedHelper("makeChan", c.Make, signature(takes(intLayout), c.Layout))
	f.emitCall(f.parts(instr), f.instrument(name, func() any { return probe.Channel{Channel: c}.Make }), size)
	f.nameObjects(instr)
}

func (f *function) lowerSend(instr *ssa.Send) {
	c := f.channelOf(instr.Chan)
	ch, value := f.operand(instr.Chan), f.registerAs(instr.X, c.Layout.Elem())
	f.mark()
	f.nameObjects(instr.Chan)
	name := f.sharedHelper("send", c.Send, signature(takes(c.Layout, reflect.PointerTo(value.layout))))
	f.emitCall(nil, f.instrument(name, func() any { return probe.Channel{Channel: c}.Send }), ch, "&"+value.String())
}

func (f *function) lowerReceive(instr *ssa.UnOp) {
	c, ch := f.channelOf(instr.X), f.operand(instr.X)
	as := signature(takes(c.Layout, reflect.PointerTo(c.Layout.Elem())), boolLayout)
	f.mark()
	f.nameObjects(instr.X)
	name := f.instrument(f.sharedHelper("receive", c.Receive, as), func() any { return probe.Channel{Channel: c}.Receive })
	f.emitCall(f.parts(instr)[1:], name, ch, "&"+f.result(instr).written())
}

func (f *function) lowerSelect(instr *ssa.Select) {
	var cases []rt.Case
	var in, out []reflect.Type
	var args []string
	for _, state := range instr.States {
		c := rt.Case{Channel: f.channelOf(state.Chan), Sends: state.Dir == types.SendOnly}
		cases, in, args = append(cases, c), append(in, c.Layout), append(args, f.operand(state.Chan))
		if f.nameObjects(state.Chan); c.Sends {
			in, args = append(in, c.Layout.Elem()), append(args, f.operandAs(state.Send, c.Layout.Elem()))
		}
	}
	for _, r := range f.parts(instr) {
		out = append(out, r.layout)
	}
	f.mark()
	as, blocks := signature(in, out...), instr.Blocking
	name := f.export("select", reflect.MakeFunc(as, rt.Select(cases, blocks)))
	f.instrumented[name] = func() reflect.Value { return reflect.MakeFunc(as, probe.Select(cases, blocks)) }
	f.emitCall(f.parts(instr), name, args...)
}
