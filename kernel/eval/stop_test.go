package eval

import (
	"io"
	"testing"

	"github.com/loopbook/loopbook/kernel/rt"
)

func TestStopWhileCompilingChangesNothing(t *testing.T) {
	s, scope := New(Config{Stdout: io.Discard, Stderr: io.Discard}), rt.NewScope()
	scope.Interrupt()
	failure := s.runGo(scope, newOrigin("In[1]", "func f() {}\nx := 1", 1)).Failure
	if failure == nil || failure.Name != "interrupted" || len(s.declared) > 0 {
		t.Errorf("ended with %v, having declared %v", failure, s.declared)
	}
}
