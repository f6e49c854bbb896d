package assist

// A builtin is a predeclared name. The checker has no signatures for them.
type builtin struct{ name, signature, doc string }

func builtinOf(name string) builtin {
	for _, b := range builtins {
		if b.name == name {
			return b
		}
	}
	return builtin{}
}

var builtins = []builtin{
	{"append", "(s []T, values ...T) []T", "Returns s with values added at its end. Keep the result: s = append(s, x)."},
	{"cap", "(v T) int", "Returns how many elements a slice or a channel has room for."},
	{"clear", "(v T)", "Empties a map, or sets each element of a slice to zero."},
	{"close", "(c chan<- T)", "Tells the receivers of c that nothing more will be sent."},
	{"complex", "(re, im float64) complex128", "Makes a complex number from its parts."},
	{"copy", "(dst, src []T) int", "Copies as many elements as both slices have, and returns that number."},
	{"delete", "(m map[K]V, key K)", "Removes key from m, if it is there."},
	{"imag", "(c complex128) float64", "Returns the imaginary part of c."},
	{"len", "(v T) int", "Returns the number of elements in a slice, array, map or channel, or of bytes in a string."},
	{"make", "(T, size ...int) T", "Makes a slice, a map or a channel: make([]int, 3), make(map[string]int), make(chan int)."},
	{"max", "(x T, more ...T) T", "Returns the greatest of its arguments."},
	{"min", "(x T, more ...T) T", "Returns the least of its arguments."},
	{"new", "(T) *T", "Returns a pointer to a new variable: a zero one for new(int), or a copy for new(42)."},
	{"panic", "(v any)", "Ends the function and its callers, running their deferred calls, until one of those recovers."},
	{"print", "(values ...any)", "Writes to stderr, for debugging. Programs use fmt.Print."},
	{"println", "(values ...any)", "Writes a line to stderr, for debugging. Programs use fmt.Println."},
	{"real", "(c complex128) float64", "Returns the real part of c."},
	{"recover", "() any", "In a deferred function, stops a panic and returns its value. It returns nil if there is none."},
	{"any", "", "A value of any type."},
	{"error", "", "What went wrong, or nil if nothing did."},
	{"iota", "", "Counts the lines of a const group, from 0."},
	{"nil", "", "The zero value of pointers, slices, maps, channels, functions and interfaces."},
}
