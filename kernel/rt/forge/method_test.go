package forge

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"testing"
)

func TestLateMethodsReachValuesThatExist(t *testing.T) {
	for _, sample := range samples() {
		compiled, d := addressable(reflect.ValueOf(sample)), describer{}
		if compiled.Kind() == reflect.Map && compiled.Len() > 10 {
			continue
		}
		described := d.describe(compiled.Type())
		real := described.Real()
		value := rebuild(real, compiled)
		bare := printed(value)
		tables := d.tables()
		SetMethods(tables)
		if got, want := printed(value), printed(compiled); got != want || described.Real() != real {
			t.Errorf("with methods:\ngot  %.500s\nwant %.500s", got, want)
		}
		for of := range tables {
			tables[of] = MethodTable{}
		}
		SetMethods(tables)
		if got := printed(value); got != bare {
			t.Errorf("without them again:\ngot  %.500s\nwant %.500s", got, bare)
		}
	}
}

type (
	dial  int
	hasA  interface{ A() int }
	hasB  interface{ B() int }
	hasAC interface {
		A() int
		C() int
	}
)

func (d dial) A() int { return int(d) + 1 }
func (d dial) B() int { return int(d) + 2 }
func (d dial) C() int { return int(d) + 3 }

// ask is compiled code with a cache at each assertion and switch.
func ask(value any) (answers [3]int) {
	if b, ok := value.(hasB); ok {
		answers[0] = b.B()
	}
	switch v := value.(type) {
	case hasAC:
		answers[1], answers[2] = v.A(), v.C()
	case hasA:
		answers[1] = v.A()
	}
	return answers
}

// Methods come, go and swap their code at random, while the runtime's caches fill and its itab table grows.
func TestCompiledCodeFollowsEveryChange(t *testing.T) {
	random, d := rand.New(rand.NewPCG(1, 2)), describer{}
	described := d.describe(reflect.TypeFor[dial]())
	full := d.tables()[described]
	value := view(described.Real(), addressable(reflect.ValueOf(dial(10)))).Interface()

	var others sync.WaitGroup
	defer others.Wait()
	others.Go(func() {
		for range 2000 {
			ask(reflect.Zero(describer{}.describe(reflect.TypeFor[dial]()).Real()).Interface())
		}
	})

	var first hasB
	for round := range 40 {
		var table MethodTable
		var gives [3]int
		for i, name := range []string{"A", "B", "C"} {
			if code := random.IntN(5); code < 3 {
				own, ofPointer := full.Own[code], full.OfPointer[code]
				own.Name, ofPointer.Name, gives[i] = name, name, 11+code
				table = table.With(MethodTable{[]Method{own}, []Method{ofPointer}})
			}
		}
		SetMethods(map[*Type]MethodTable{described: table})
		want := [3]int{gives[1], gives[0], gives[2]}
		if gives[0] == 0 {
			want[2] = 0
		}
		for range 8000 {
			if got := ask(value); got != want {
				t.Fatalf("round %d: got %v, want %v", round, got, want)
			}
		}
		if b, ok := value.(hasB); ok && first == nil {
			first = b
		} else if ok && b != first {
			t.Fatalf("round %d: the value differs from its earlier self", round)
		} else if first != nil && first.B() < 11 {
			t.Fatalf("round %d: an earlier interface value lost its method", round)
		}
	}
}

func TestWithReplacesByName(t *testing.T) {
	names := func(methods []Method) (all []string) {
		for _, m := range methods {
			all = append(all, m.Name)
		}
		return all
	}
	a, b, z, hidden := Method{Name: "A"}, Method{Name: "B"}, Method{Name: "Ω"}, Method{Name: "a", PkgPath: "main"}
	old := MethodTable{Own: []Method{b, hidden}, OfPointer: []Method{b, hidden}}
	got := old.With(MethodTable{Own: []Method{a, z}, OfPointer: []Method{a, b, z}})
	if fmt.Sprint(names(got.Own), names(got.OfPointer)) != "[A Ω a] [A B Ω a]" || !slices.Equal(old.Own, []Method{b, hidden}) {
		t.Errorf("got %v from %v", got, old)
	}
}

// BenchmarkAddingAMethod shows how little the methods that a type has add to the cost of one more.
func BenchmarkAddingAMethod(b *testing.B) {
	for _, size := range []int{10, 100, 1000} {
		b.Run(fmt.Sprint("to", size), func(b *testing.B) {
			d := describer{}
			described := d.describe(reflect.TypeFor[dial]())
			method := d.tables()[described].OfPointer[0]
			methods := make([]Method, size+1)
			for i := range methods {
				method.Name = fmt.Sprintf("M%04d", i)
				methods[i] = method
			}
			described.Real()
			for i := 0; b.Loop(); i++ {
				SetMethods(map[*Type]MethodTable{described: {methods[i%2:], methods[i%2:]}})
			}
		})
	}
}
