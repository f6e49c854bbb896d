package display_test

import (
	"encoding/base64"
	"image"
	"reflect"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/tutorial/display"
)

type call struct {
	method, id string
	bundle     display.Bundle
}

type recorder struct{ calls []call }

func (r *recorder) Show(id string, b display.Bundle) { r.calls = append(r.calls, call{"show", id, b}) }
func (r *recorder) Update(id string, b display.Bundle) {
	r.calls = append(r.calls, call{"update", id, b})
}
func (r *recorder) Clear(bool) { r.calls = append(r.calls, call{method: "clear"}) }

func record(t *testing.T) *recorder {
	r := new(recorder)
	previous := display.SetSink(r)
	t.Cleanup(func() { display.SetSink(previous) })
	return r
}

func Example() {
	progress := display.Markdown("**0%**")
	progress.Text("100%")
	// Output:
	// **0%**
	// 100%
}

func TestHandleUpdatesItsOwnOutput(t *testing.T) {
	r := record(t)
	first := display.HTML("<b>1</b>")
	display.Text("other")
	first.Markdown("*2*")
	display.Clear()

	id, other := r.calls[0].id, r.calls[1].id
	want := []call{
		{"show", id, display.Bundle{"text/html": "<b>1</b>", "text/plain": "<b>1</b>"}},
		{"show", other, display.Bundle{"text/plain": "other"}},
		{"update", id, display.Bundle{"text/markdown": "*2*", "text/plain": "*2*"}},
		{method: "clear"},
	}
	if id == other || !reflect.DeepEqual(r.calls, want) {
		t.Errorf("got %v", r.calls)
	}
}

func TestSVGSurvivesAnUntrustedNotebook(t *testing.T) {
	r := record(t)
	display.SVG(`<svg width="1"></svg>`)
	want := base64.StdEncoding.EncodeToString([]byte(`<svg xmlns="http://www.w3.org/2000/svg" width="1"></svg>`))
	if got := r.calls[0].bundle["text/html"].(string); !strings.HasPrefix(got, `<img src="data:image/svg+xml;base64,`+want+`"`) {
		t.Errorf("got %s", got)
	}
	if got := display.SVGTag("<svg/>", `"><script>`); strings.Contains(got, "<script>") {
		t.Errorf("the description became markup: %s", got)
	}
}

func TestPNGThatIsNoneSaysSo(t *testing.T) {
	r := record(t)
	display.PNG([]byte("some other kind of file"))
	if b := r.calls[0].bundle; len(b) != 1 || !strings.Contains(b["text/plain"].(string), "not a PNG") {
		t.Errorf("got %v", b)
	}
}

func TestBundleOf(t *testing.T) {
	record(t)
	for name, c := range map[string]struct {
		value any
		rich  bool
		want  map[string]any
	}{
		"plain value": {42, false, nil},
		"nil":         {nil, false, nil},
		"nil pointer": {(*image.RGBA)(nil), false, nil},
		"handle":      {display.Text("x"), true, nil},
		"text in bytes": {
			display.Bundle{"text/html": []byte("<i>")}, true,
			map[string]any{"text/html": "<i>", "text/plain": "[rich output]"},
		},
	} {
		if got, rich := display.BundleOf(c.value); rich != c.rich || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v, %v", name, got, rich)
		}
	}
	if got, _ := display.BundleOf(image.NewGray(image.Rect(0, 0, 3, 2))); got["text/plain"] != "[PNG image, 3×2]" || got["image/png"] == nil {
		t.Errorf("image: got %v", got)
	}
}
