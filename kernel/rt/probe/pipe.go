package probe

// The ends of a pipe are real, and stand for one of package sim's. A library would
// call their real methods, so it is given stand-ins.

import (
	"io"
	"reflect"
	"unsafe"

	"github.com/loopbook/loopbook/internal/sim"
)

type (
	pipeReader struct{ real *io.PipeReader }
	pipeWriter struct{ real *io.PipeWriter }
)

func newPipe(g *sim.G) (*io.PipeReader, *io.PipeWriter) {
	r, w := io.Pipe()
	g.NewPipe(unsafe.Pointer(r), unsafe.Pointer(w))
	return r, w
}

// pipeAt returns a nil pipe unless the caller's run made it.
func pipeAt[End any](end *End) (*sim.G, *sim.Pipe) {
	g := sim.Current()
	if g == nil {
		return nil, nil
	}
	p := g.PipeAt(unsafe.Pointer(end))
	if p == nil {
		g.Uncontrolled("io.Pipe")
	}
	return g, p
}

func (r pipeReader) Read(b []byte) (int, error) {
	if g, p := pipeAt(r.real); p != nil {
		return p.Read(g, b)
	}
	return r.real.Read(b)
}

func (w pipeWriter) Write(b []byte) (int, error) {
	if g, p := pipeAt(w.real); p != nil {
		return p.Write(g, b)
	}
	return w.real.Write(b)
}

func (r pipeReader) Close() error { return r.CloseWithError(nil) }
func (w pipeWriter) Close() error { return w.CloseWithError(nil) }

func (r pipeReader) CloseWithError(err error) error {
	if g, p := pipeAt(r.real); p != nil {
		p.Close(g, true, err)
	}
	return r.real.CloseWithError(err)
}

func (w pipeWriter) CloseWithError(err error) error {
	if g, p := pipeAt(w.real); p != nil {
		p.Close(g, false, err)
	}
	return w.real.CloseWithError(err)
}

// mayHoldPipe reports whether t is an interface with methods that an end of a pipe fits, or a slice of those.
func mayHoldPipe(t reflect.Type) bool {
	if t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	return t.Kind() == reflect.Interface && t.NumMethod() > 0 && (reflect.TypeFor[pipeReader]().Implements(t) || reflect.TypeFor[pipeWriter]().Implements(t))
}

func withStandIns(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Slice {
		replaced := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		for i := range v.Len() {
			replaced.Index(i).Set(withStandIns(v.Index(i)))
		}
		return replaced
	}
	switch end := v.Interface().(type) {
	case *io.PipeReader:
		return reflect.ValueOf(pipeReader{end})
	case *io.PipeWriter:
		return reflect.ValueOf(pipeWriter{end})
	}
	return v
}
