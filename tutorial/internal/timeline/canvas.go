package timeline

import (
	"fmt"
	"html"
	"strings"

	"github.com/loopbook/loopbook/internal/phrase"
)

// The colours are told apart without red against green, and each state has a
// shape of its own too. Each is mixed with the text's colour, so that one palette
// serves on any background, --b. All text has one size, which a page scales to
// that of its prose.
const style = `svg{--t:currentColor;--p:color-mix(in srgb,#69c 11%,var(--b));--m:color-mix(in srgb,var(--t) 70%,var(--b));` +
	`--r:color-mix(in srgb,#1a83f0 78%,var(--t));--y:color-mix(in srgb,#e08c00 78%,var(--t));--f:color-mix(in srgb,#fa0 32%,var(--b));` +
	`--x:color-mix(in srgb,#f0500f 76%,var(--t));--n:color-mix(in srgb,#b355e0 72%,var(--t));` +
	`font:13px system-ui,Helvetica,Arial,sans-serif;fill:var(--t)}` +
	`path{fill:none;stroke:var(--t);stroke-width:1.5;stroke-linecap:round;stroke-linejoin:round}` +
	`.B{fill:var(--b)}.P{fill:var(--p)}.R{fill:var(--r)}.X{fill:var(--x)}.M{fill:var(--m)}.N{fill:var(--n)}` +
	`.Y{fill:var(--f);stroke:var(--y)}.W{stroke:var(--m);stroke-dasharray:.1 5;stroke-width:2}` +
	`.S{stroke:var(--r);stroke-width:14;stroke-linecap:butt;stroke-dasharray:2 3}` +
	`.V{stroke:var(--n);stroke-width:2.5}.K{stroke:var(--x);stroke-width:2}.O{fill:var(--b);stroke:var(--t);stroke-width:1.3}.A{stroke:var(--m);stroke-width:1}` +
	`.D{fill:none;stroke:var(--x);stroke-width:2}.E{stroke:var(--b);stroke-width:1.5;opacity:.5}.H{fill:var(--b);stroke:var(--n);stroke-width:1.5}` +
	`.G{fill:none;stroke:var(--m);stroke-dasharray:4 4;opacity:.4}.f{opacity:.14}.h{opacity:.33}` +
	`.c{text-anchor:middle}.e{text-anchor:end}.b{font-weight:600}.i{font-style:italic}` +
	`.m{font-family:Menlo,Consolas,Liberation Mono,monospace;white-space:pre}`

// A canvas collects SVG elements. Only text carries the user's words.
type canvas struct{ strings.Builder }

func (c *canvas) rect(class string, x, y, w, h, radius int) {
	fmt.Fprintf(c, `<rect class="%s" x="%d" y="%d" width="%d" height="%d" rx="%d"/>`, class, x, y, w, h, radius)
}

func (c *canvas) circle(class string, x, y, radius int) {
	fmt.Fprintf(c, `<circle class="%s" cx="%d" cy="%d" r="%d"/>`, class, x, y, radius)
}

// path draws from x, y by relative commands.
func (c *canvas) path(class string, x, y int, commands string, args ...any) {
	c.WriteString(`<path `)
	if class != "" {
		fmt.Fprintf(c, `class="%s" `, class)
	}
	fmt.Fprintf(c, `d="M%d %d%s"/>`, x, y, fmt.Sprintf(commands, args...))
}

func (c *canvas) text(class string, x, y int, text string) {
	fmt.Fprintf(c, `<text class="%s" x="%d" y="%d">%s</text>`, class, x, y, html.EscapeString(text))
}

// plainCell is the width of a character of plain text, in tenths of a pixel.
const plainCell = 68

// An image cannot measure its text, so widths are estimated, generously.
func monoWidth(text string) int  { return phrase.Width(text) * 79 / 10 }
func plainWidth(text string) int { return phrase.Width(text) * plainCell / 10 }
func boldWidth(text string) int  { return phrase.Width(text) * 80 / 10 }
