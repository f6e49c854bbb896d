package story

import "github.com/loopbook/loopbook/loop"

// TellInFull tells a run however long it is.
func TellInFull(trace *loop.Trace) *Story {
	return read(trace, 0).assemble(func(all []span) []span { return all })
}
