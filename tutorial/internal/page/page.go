// Package page puts stories into a notebook's output.
//
// No one output is shown everywhere. JupyterLab refuses an SVG output in a notebook
// that is not trusted, and nbconvert's sanitizer turns an img element into raw
// markup. So a picture is two outputs, of which each front end shows one:
//
//	                          first output     second output
//	trusted, or an export     SVG, taken over  JavaScript: timeline and stepper
//	a sanitized export        SVG              JavaScript, dropped
//	a notebook, not trusted   empty text       HTML: an img, and the sentences
//	a terminal                empty text       the sentences
package page

import (
	"encoding/base64"
	"fmt"
	"html"

	"github.com/loopbook/loopbook/tutorial/display"
	"github.com/loopbook/loopbook/tutorial/internal/story"
	"github.com/loopbook/loopbook/tutorial/internal/timeline"
)

// Outputs returns the two outputs of a picture. The second must follow the first at once.
func Outputs(stories ...*story.Story) (first, second display.Bundle) {
	image, text := timeline.Draw(stories...), Text(stories...)
	withoutScripts := fmt.Sprintf(`<div class="tex2jax_ignore mathjax_ignore">%s<details style="margin-left:10px"><summary>%s</summary><pre>%s</pre></details></div>`,
		img(image), labelsFor(false).AsTextUntrusted, html.EscapeString(text))
	return display.Bundle{"image/svg+xml": image.SVG(timeline.Light), "text/plain": ""},
		display.Bundle{"application/javascript": script(stories, image, text), "text/html": withoutScripts, "text/plain": text}
}

// Growing shows the timeline alone, of a run that has not ended.
func Growing(s *story.Story) display.Bundle {
	return display.Bundle{"text/html": img(timeline.Draw(s)), "text/plain": ""}
}

// img is measured in em, so that its text is as large as the prose around it.
func img(image timeline.Image) string {
	return fmt.Sprintf(`<img alt="%s" style="display:block;width:%.1fem;max-width:100%%;margin:0" src="data:image/svg+xml;base64,%s">`,
		html.EscapeString(image.Description), ems(image.Width), base64.StdEncoding.EncodeToString([]byte(image.SVG(timeline.Declared))))
}

func ems(pixels int) float64 { return float64(pixels) / timeline.TextSize }
