package lower

import "testing"

func TestCallsThroughInterfaces(t *testing.T) {
	expect(t, `type Small interface{ b() int }
		type Large interface{ Small; Z() int; A() int }
		type N int
		func (n N) A() int { return int(n) + 1 }
		func (n N) b() int { return int(n) + 2 }
		func (n N) Z() int { return int(n) + 3 }
		type Word struct{ *N }
		func run() {
			n := N(10)
			for _, l := range []Large{n, &n, Word{&n}} {
				bound := l.Z
				see(l.A(), Small(l).b(), bound(), Large.A(l))
			}
		}`, 11, 12, 13, 11, 11, 12, 13, 11, 11, 12, 13, 11)
}

func TestAssertionsAndComparisons(t *testing.T) {
	expect(t, `type E struct{ n int }
		func (*E) Error() string { return "" }
		func fault(f func()) (text string) {
			defer func() { text = recover().(error).Error() }()
			f()
			return
		}
		func run() {
			var none error
			var typedNil error = (*E)(nil)
			_, isError := any(E{}).(error)
			n, isInt := any(int8(1)).(int)
			see(none == nil, typedNil == nil, any(none) == nil, any(typedNil) == any((*E)(nil)), any(E{1}) == E{1}, isError, n, isInt)
			see(fault(func() { _ = any(E{}).(error) }), fault(func() { _ = none.(*E) }), fault(func() { _ = any([]E{}) == any([]E{}) }))
		}`, true, false, true, true, true, false, 0, false,
		"interface conversion: main.E is not error: missing method Error", "interface conversion: error is nil, not *main.E",
		"runtime error: comparing uncomparable type []main.E")
}
