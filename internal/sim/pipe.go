package sim

import (
	"cmp"
	"io"
	"reflect"
	"sync"
	"unsafe"
)

// A Pipe is io.Pipe, built of the run's own channels.
type Pipe struct {
	writing           sync.Mutex
	data, taken, done reflect.Value
	closed            bool
	readErr, writeErr error // that each end was closed with
}

// PipeAt returns the pipe that an end stands for, or nil.
func (g *G) PipeAt(end unsafe.Pointer) *Pipe {
	r := g.enter()
	defer r.leave()
	p, _ := r.objects[objectKey{end, "pipe"}].(*Pipe)
	return p
}

// NewPipe makes an open pipe for two ends to stand for.
func (g *G) NewPipe(reader, writer unsafe.Pointer) {
	r := g.enter()
	defer r.leave()
	p := &Pipe{data: reflect.ValueOf(make(chan []byte)), taken: reflect.ValueOf(make(chan int)), done: reflect.ValueOf(make(chan struct{}))}
	for _, ch := range []reflect.Value{p.data, p.taken, p.done} {
		c := r.ownChannel(ch)
		c.inPipe = true
		r.name(c.address, "the pipe")
	}
	r.objects[objectKey{reader, "pipe"}], r.objects[objectKey{writer, "pipe"}] = p, p
}

// Read is the reader's.
func (p *Pipe) Read(g *G, b []byte) (int, error) {
	chosen, data, _ := g.Select([]Case{{Chan: p.data}, {Chan: p.done}}, true)
	if chosen == 1 {
		return 0, p.err(g, &p.readErr, &p.writeErr)
	}
	n := copy(b, data.Bytes())
	g.Send(p.taken, reflect.ValueOf(n))
	return n, nil
}

// Write is the writer's.
func (p *Pipe) Write(g *G, b []byte) (n int, err error) {
	g.Lock(&p.writing)
	defer g.Unlock(&p.writing)
	for first := true; first || n < len(b); first = false {
		if chosen, _, _ := g.Select([]Case{{p.data, reflect.ValueOf(b[n:])}, {Chan: p.done}}, true); chosen == 1 {
			return n, p.err(g, &p.writeErr, &p.readErr)
		}
		taken, _ := g.Receive(p.taken)
		n += int(taken.Int())
	}
	return n, nil
}

func (p *Pipe) err(g *G, own, other *error) error {
	if g.Atomic(p.done.UnsafePointer(), 0, Load, nil); *own != nil {
		return io.ErrClosedPipe
	}
	return *other
}

// Close is CloseWithError of either end.
func (p *Pipe) Close(g *G, reader bool, err error) {
	if g.Atomic(p.done.UnsafePointer(), 0, Update, nil); reader {
		p.readErr = cmp.Or(p.readErr, err, io.ErrClosedPipe)
	} else {
		p.writeErr = cmp.Or(p.writeErr, err, io.EOF)
	}
	if !p.closed {
		p.closed = true
		g.Close(p.done)
	}
}
