package host

import "fmt"

// A Router sends the operations of the user's goroutines to package sim.
type Router interface {
	// Route lasts until stop is called. It must surround every run.
	Route() (stop func())
	// Adopt says that the calling goroutine is g, a *sim.G.
	Adopt(g any)
	// Current returns what the calling goroutine was adopted as, or nil.
	Current() any
	// Abandon makes the calling goroutine skip its deferred calls when it ends.
	Abandon()
	// Line is [Caller], as an address that is the same each time. It may be nil.
	Line() *Position
	// Describe words the value of a panic.
	Describe(value any) string
	// Afresh returns main, or if that is a whole program's, what first initialises its variables.
	Afresh(main func()) func()
	// IsWaiting reports whether a goroutine that has the turn is blocked in the real world.
	IsWaiting(g any) bool
	// IsQuiet reports whether nothing outside the run can still act by itself.
	IsQuiet() bool
}

// Goroutines is the kernel's router. Compiled code has none, and must call package sim itself.
var Goroutines Router = unrouted{}

type unrouted struct{}

func (unrouted) Route() func()             { return func() {} }
func (unrouted) Adopt(any)                 {}
func (unrouted) Current() any              { return nil }
func (unrouted) Abandon()                  {}
func (unrouted) Line() *Position           { return nil }
func (unrouted) Describe(value any) string { return fmt.Sprint(value) }
func (unrouted) Afresh(main func()) func() { return main }
func (unrouted) IsWaiting(any) bool        { return false }
func (unrouted) IsQuiet() bool             { return true }
