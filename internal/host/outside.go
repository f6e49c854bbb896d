package host

// An Influence is a kind of thing that can make two runs of the same code
// differ, and that no event loop controls.
type Influence int

// The influences.
const (
	Goroutine Influence = iota + 1
	RealTimer
	RealClock
	Randomness
	MapOrder
	Select
	RealIO
	LoopClock // repeats under one schedule, but tells apart latencies that give the same order
)

// A Witness sees what the user's code uses.
type Witness interface {
	// Watch is for code that runs under [Meter.Spend]. Until stop is called, note is
	// called, on the goroutine concerned, whenever that code opens itself to an
	// influence. call names the library function, if it is one.
	Watch(note func(kind Influence, call string)) (stop func())
}

// Influences is the kernel's witness. It is nil in compiled code, where nobody can see.
var Influences Witness
