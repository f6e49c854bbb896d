// Package standalone is for the programs that %%compiled and loopbook export write.
// It gives loop what a notebook would, so that their pictures tell the same story:
// tasks have the same names, and a recorded run hears what it prints.
package standalone

import (
	"sync"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/trace"
)

// Begin must be called before any loop runs. source is the text of the program's file.
func Begin(file, source string) {
	host.CompiledName = names{sync.OnceValue(func() map[line]string { return namesIn(file, source) })}.of
	ears := new(listeners)
	host.Stdout, trace.BeforeEvent = ears, ears.flush
}
