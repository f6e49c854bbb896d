// Package page puts stories into a notebook's output: as HTML, and as plain text.
//
// A notebook that is not trusted loses its scripts, styles and inline SVG. So the
// timeline is an <img>, the text is in <details>, and the stepper is an addition
// that a script builds where it may.
package page

import (
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"html"
	"strings"
	"sync"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/tutorial/internal/story"
	"github.com/loopbook/loopbook/tutorial/internal/timeline"
)

// stepperWidth is the room that the stepper's four panels need in one row.
const stepperWidth = 760

//go:embed stepper.js
var stepperSource string

// stepper returns the element's name and its script, which every picture
// carries. The name follows the script, because a page cannot define one name
// twice, and may hold pictures that an older Loopbook drew.
var stepper = sync.OnceValues(func() (element, script string) {
	var b strings.Builder
	for line := range strings.Lines(stepperSource) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "//") {
			b.WriteString(line)
		}
	}
	element = fmt.Sprintf("loopbook-stepper-%08x", crc32.ChecksumIEEE([]byte(b.String())))
	return element, strings.ReplaceAll(b.String(), "ELEMENT", element)
})

// HTML shows each story as a timeline with a stepper.
func HTML(stories ...*story.Story) string {
	images := timeline.Draw(stories...)
	element, script := stepper()
	var b strings.Builder
	b.WriteString(`<div class="loopbook-picture tex2jax_ignore mathjax_ignore">`)
	for i, s := range stories {
		if image := images[i]; image.Share < 100 {
			fmt.Fprintf(&b, `<div style="display:inline-block;vertical-align:top;width:%dpx;max-width:%.1f%%">`, image.Width, image.Share)
		} else {
			fmt.Fprintf(&b, `<div style="max-width:%dpx">`, max(image.Width, stepperWidth))
		}
		fmt.Fprintf(&b, `<%s data-run='%s'>%s`, element, stepperData(s, images[i]), img(s, images[i]))
		if i == 0 && len(s.Steps) > 0 {
			b.WriteString(`<small style="margin-left:10px">Run this cell to step through it.</small>`)
		}
		fmt.Fprintf(&b, `</%s></div>`, element)
	}
	fmt.Fprintf(&b, `<details style="font-size:12px;margin-left:10px"><summary>As text</summary><pre>%s</pre></details><script>%s</script></div>`,
		html.EscapeString(Text(stories...)), script)
	return b.String()
}

// Growing shows the timeline alone, of a run that has not ended.
func Growing(s *story.Story) string { return img(s, timeline.Draw(s)[0]) }

func img(s *story.Story, image timeline.Image) string {
	alt := fmt.Sprintf("Timeline of %s. %s", phrase.List(s.Lanes), s.Ending)
	return fmt.Sprintf(`<img alt="%s" width="%d" style="display:block;max-width:100%%;margin:0" src="data:image/svg+xml;base64,%s">`,
		html.EscapeString(alt), image.Width, base64.StdEncoding.EncodeToString([]byte(image.SVG)))
}

// stepperData is the run as stepper.js reads it, for an attribute in single quotes.
func stepperData(s *story.Story, image timeline.Image) string {
	type step struct {
		Box     [4]int   `json:"box"`
		Clock   string   `json:"clock"`
		Why     string   `json:"why"`
		Did     string   `json:"did,omitempty"`
		Source  []string `json:"source,omitempty"`
		Ready   []string `json:"ready,omitempty"`
		Timers  []string `json:"timers,omitempty"`
		Waiting []string `json:"waiting,omitempty"`
		Output  []string `json:"output,omitempty"`
	}
	steps := make([]step, len(s.Steps))
	for i, from := range s.Steps {
		steps[i] = step{image.Boxes[i], phrase.Duration(from.Start), from.Why, from.Did, from.Source, from.Ready, from.Timers, from.Waiting, nil}
		for _, m := range from.Marks {
			if m.Kind == story.Printed {
				steps[i].Output = append(steps[i].Output, fmt.Sprintf("%d %s", m.Number, m.Text))
			}
		}
		if i == len(steps)-1 {
			steps[i].Did += " " + s.Ending
		}
	}
	// Strings and integers always encode. The encoder escapes &, < and > itself.
	data, _ := json.Marshal(map[string]any{"steps": steps, "width": image.Width, "height": image.Height})
	return strings.ReplaceAll(string(data), "'", `\u0027`)
}
