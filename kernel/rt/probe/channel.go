package probe

import (
	"cmp"
	"reflect"
	"unsafe"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/sim"
	"github.com/loopbook/loopbook/kernel/rt"
	"github.com/loopbook/loopbook/kernel/rt/forge"
)

// Go returns the go statement, which is given a word that it ignores, the function
// and its arguments. With no name, the goroutine takes the function's.
func Go(name string) func([]reflect.Value) []reflect.Value {
	return func(args []reflect.Value) []reflect.Value {
		call := rt.Bind(args[1], args[2:])
		if g := sim.Current(); g != nil {
			g.Go(cmp.Or(name, host.Code.FuncName(args[1].Interface())), func(*sim.G) { call() })
		} else {
			rt.Go(call)
		}
		return nil
	}
}

// A Channel is [rt.Channel] for a run.
type Channel struct{ rt.Channel }

func (c Channel) at(ch unsafe.Pointer) reflect.Value { return forge.Retype(ch, c.Layout) }

// Make is make(chan T, size).
func (c Channel) Make(size int) unsafe.Pointer {
	ch := c.Channel.Make(size)
	if g := sim.Current(); g != nil {
		g.Made(c.at(ch))
	}
	return ch
}

// Send is ch <- *value.
func (c Channel) Send(ch, value unsafe.Pointer) {
	if g := sim.Current(); g != nil {
		g.Send(c.at(ch), forge.At(c.Layout.Elem(), value))
	} else {
		c.Channel.Send(ch, value)
	}
}

// Receive is *dst, ok = <-ch.
func (c Channel) Receive(ch, dst unsafe.Pointer) (ok bool) {
	g := sim.Current()
	if g == nil {
		return c.Channel.Receive(ch, dst)
	}
	value, ok := g.Receive(c.at(ch))
	forge.Store(dst, value)
	return ok
}

// Close is close(ch).
func (c Channel) Close(ch unsafe.Pointer) {
	if g := sim.Current(); g != nil {
		g.Close(c.at(ch))
	} else {
		c.at(ch).Close()
	}
}

// Len comes before len(ch).
func (c Channel) Len(ch unsafe.Pointer) {
	if g := sim.Current(); g != nil {
		g.Len(c.at(ch))
	}
}

// Select is [rt.Select] for a run.
func Select(cases []rt.Case, blocks bool) func([]reflect.Value) []reflect.Value {
	plain := rt.Select(cases, blocks)
	return func(args []reflect.Value) []reflect.Value {
		g := sim.Current()
		if g == nil {
			return plain(args)
		}
		offered := make([]sim.Case, len(cases))
		for i, c := range cases {
			if offered[i].Chan, args = args[0], args[1:]; c.Sends {
				offered[i].Send, args = args[0], args[1:]
			}
		}
		chosen, received, ok := g.Select(offered, blocks)
		return rt.Selected(cases, chosen, received, ok)
	}
}

// bothWays drops a channel's direction.
func bothWays(ch reflect.Value) reflect.Value {
	return forge.Retype(ch.UnsafePointer(), reflect.ChanOf(reflect.BothDir, ch.Type().Elem()))
}

func reflectSelect(g *sim.G, cases []reflect.SelectCase) (int, reflect.Value, bool) {
	offered, otherwise := make([]sim.Case, len(cases)), -1
	for i, c := range cases {
		switch offered[i].Chan = reflect.ValueOf((chan int)(nil)); {
		case c.Dir == reflect.SelectDefault:
			otherwise = i
		case c.Chan.IsValid():
			offered[i] = reflectCase(c.Chan, c.Send)
		}
	}
	chosen, received, ok := g.Select(offered, otherwise < 0)
	if chosen < 0 {
		return otherwise, reflect.Value{}, false
	}
	return chosen, received, ok && received.IsValid()
}

func reflectCase(ch, send reflect.Value) sim.Case {
	if send.IsValid() {
		send = send.Convert(ch.Type().Elem())
	}
	return sim.Case{Chan: bothWays(ch), Send: send}
}
