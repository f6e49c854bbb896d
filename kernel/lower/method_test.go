package lower

import (
	"fmt"
	"go/types"
	"reflect"
	"testing"
)

func methodNames(value any) (names []string) {
	for m := range reflect.TypeOf(value).Methods() {
		names = append(names, m.Name)
	}
	return names
}

func TestMethodSetsAreGos(t *testing.T) {
	seen := run(t, NewProgram(), `import "sync"
		type A struct{}
		func (A) Value() {}
		func (*A) Pointer() {}
		func (A) Ωmega() {}
		func (A) hidden() {}
		type B struct{}
		func (B) Value() {}
		type Shadows struct{ *A; Pointer int }
		func run() { see(A{}, &A{}, struct{ A; B }{}, Shadows{}, &struct{ sync.Mutex }{}) }`)
	for i, want := range []string{"[Value Ωmega]", "[Pointer Value Ωmega]", "[Ωmega]", "[Value Ωmega]", "[Lock TryLock Unlock]"} {
		if got := fmt.Sprint(methodNames(seen[i])); got != want {
			t.Errorf("%T has %s, want %s", seen[i], got, want)
		}
	}
}

func TestValuesFollowTheLatestMethods(t *testing.T) {
	const declared = "type T struct{ n int }; type Outer struct{ T }\nfunc run() { see(T{1}, &T{2}, Outer{T{3}}) }\n"
	p := NewProgram()
	values := run(t, p, declared)
	for _, step := range [][2]string{
		{`func (t T) String() string { return "a" }`, "a a a"},
		{`func (t T) String() string { return "b" }`, "b b b"},
		{`func (t *T) String() string { return "c" }`, "{1} c {{3}}"},
		{`func (t T) String() int { return 0 }`, "{1} &{2} {{3}}"},
		{`func (t T) Error() string { return "d" }`, "d d d"},
		{``, "{1} &{2} {{3}}"},
	} {
		if again := run(t, p, declared+step[0]); fmt.Sprint(values...) != step[1] || again[0] != values[0] || again[2] != values[2] {
			t.Errorf("after %q the first values are %v, and new ones %v; want %s and equal", step[0], values, again, step[1])
		}
	}
}

func TestPartialTypeKeepsItsOtherMethods(t *testing.T) {
	p := NewProgram()
	values := run(t, p, "type T int\nfunc (T) A() {}\nfunc (T) C() {}\nfunc run() { see(T(0), new(T)) }")
	source := checked(t, "type T int\nfunc (T) B() {}\nfunc (*T) C() {}", nil)
	source.Partial = map[*types.TypeName]bool{source.Package.Scope().Lookup("T").(*types.TypeName): true}
	execute(t, p, source)
	if got := fmt.Sprint(methodNames(values[0]), methodNames(values[1])); got != "[A B] [A B C]" {
		t.Errorf("got %s", got)
	}
}
