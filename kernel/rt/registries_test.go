package rt

import (
	"flag"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

func TestEveryFlagDefinerIsReplaced(t *testing.T) {
	want := []string{"BoolFunc", "Func", "TextVar", "Var"}
	for _, kind := range []string{"Bool", "Duration", "Float64", "Int", "Int64", "String", "Uint", "Uint64"} {
		want = append(want, kind, kind+"Var")
	}
	var got []string
	for name := range maps.Keys(flagDefiners()) {
		if name, found := strings.CutPrefix(name, "flag."); found {
			got = append(got, name)
		}
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFlagBelongsToTheLatestRun(t *testing.T) {
	define := Replacement("flag.Int").(func(string, int, string) *int)
	mustReturn(t, func() { define("size", 1, "") })
	mustReturn(t, func() { define("size", 2, "") })
	if got := flag.Lookup("size").DefValue; got != "2" {
		t.Errorf("the default is %s", got)
	}
	flag.CommandLine.SetOutput(io.Discard)
	mustEnd(t, "flag redefined: size", func() {
		define("size", 3, "")
		define("size", 4, "")
	})
	if ResetLibraries(); flag.Lookup("size") != nil || flag.Lookup("test.v") == nil {
		t.Error("a reset must remove the cells' flags, and no others")
	}
}

func TestAPatternReplacesOnlyThoseThatItConflictsWith(t *testing.T) {
	mux := http.NewServeMux()
	register := func(patterns ...string) func() {
		return func() {
			for _, pattern := range patterns {
				handle(mux, pattern, http.NotFoundHandler())
			}
		}
	}
	mustReturn(t, register("/", "GET /a/{id}", "/b/{rest...}", "host/c/{$}"))
	mustReturn(t, register("GET /a/{name}"))
	mustEnd(t, "bad wildcard", register("/b/{"))
	mustEnd(t, `pattern "/d/{y}" conflicts with pattern "/d/{x}"`, register("/d/{x}", "/d/{y}"))
	for path, want := range map[string]string{"/z": "/", "/a/1": "GET /a/{name}", "/b/1/2": "/b/{rest...}", "/c/": "host/c/{$}"} {
		if _, got := mux.Handler(httptest.NewRequest("GET", "http://host"+path, nil)); got != want {
			t.Errorf("%s goes to %q, want %q", path, got, want)
		}
	}
}
