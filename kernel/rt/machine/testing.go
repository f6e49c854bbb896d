package machine

import (
	"io"
	"reflect"
	"testing"
)

// IsOutsideBubbles reports whether ch is a channel that no bubble of testing/synctest has made.
func IsOutsideBubbles(ch reflect.Value) bool {
	return ch.IsValid() && !ch.IsNil() && (*channel)(ch.UnsafePointer()).bubble == 0
}

// RedirectTests has the tests that follow t, a top-level one, print to w and not to os.Stdout.
func RedirectTests(t *testing.T, w io.Writer, verbose bool) {
	root := field(reflect.ValueOf(t), "parent").Elem()
	*fieldOf[io.Writer](root.Interface(), "w") = w
	if chatty := field(root, "chatty").Elem(); verbose {
		chatty.Set(reflect.New(chatty.Type().Elem()))
		*fieldOf[io.Writer](chatty.Interface(), "w") = w
	}
}
