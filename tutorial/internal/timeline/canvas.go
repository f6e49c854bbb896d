package timeline

import (
	"fmt"
	"html"
	"strings"

	"github.com/loopbook/loopbook/internal/phrase"
)

// The colours are told apart without red against green, and each state has a
// shape of its own too. The image paints its own background, so it is legible
// on a page whose theme it cannot see.
const style = `svg{--b:#fff;--p:#f1f4f8;--t:#1c2430;--m:#596575;--r:#0b6bcb;--y:#b26a00;--f:#ffe2a8;--x:#c2380a;--n:#8a3fb0;` +
	`font:13px system-ui,Helvetica,Arial,sans-serif;fill:var(--t)}` +
	`@media(prefers-color-scheme:dark){svg{--b:#111;--p:#20252d;--t:#e9edf2;--m:#a3aebd;--r:#62b0ff;--y:#f0b040;--f:#4d3a12;--x:#ff8a5c;--n:#d9a6f5}}` +
	`path{fill:none;stroke:var(--t);stroke-width:1.5;stroke-linecap:round;stroke-linejoin:round}` +
	`.B{fill:var(--b)}.P{fill:var(--p)}.R{fill:var(--r)}.X{fill:var(--x)}.M{fill:var(--m)}.N{fill:var(--n)}` +
	`.Y{fill:var(--f);stroke:var(--y)}.W{stroke:var(--m);stroke-dasharray:.1 5;stroke-width:2}` +
	`.S{stroke:var(--r);stroke-width:14;stroke-linecap:butt;stroke-dasharray:2 3}` +
	`.K{stroke:var(--x);stroke-width:2}.O{fill:var(--b);stroke:var(--t);stroke-width:1.3}` +
	`.D{fill:none;stroke:var(--x);stroke-width:2}.E{stroke:var(--b);stroke-width:1.5;opacity:.5}.H{fill:var(--b);stroke:var(--n);stroke-width:1.5}` +
	`.G{fill:none;stroke:var(--m);stroke-dasharray:4 4;opacity:.4}.f{opacity:.14}.t{font-size:14px}.c{text-anchor:middle}.e{text-anchor:end}.b{font-weight:600}.s{font-size:11.5px}.i{font-style:italic}` +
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

// An image cannot measure its text, so widths are estimated, generously.
func monoWidth(text string) int  { return phrase.Width(text) * 79 / 10 }
func plainWidth(text string) int { return phrase.Width(text) * 72 / 10 }
func boldWidth(text string) int  { return phrase.Width(text) * 80 / 10 }
func smallWidth(text string) int { return phrase.Width(text) * 62 / 10 }
