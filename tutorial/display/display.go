// Package display shows rich output from a cell: HTML, Markdown, images, or any
// bundle of MIME types.
//
//	display.Markdown("**Done.**")
//
// Each function shows its argument at once, in order with what the cell prints,
// and returns a [Handle] that can replace it later:
//
//	bar := display.Text("0%")
//	bar.Text("100%")
//
// A value of any type chooses its own look by implementing [Bundler].
//
// Outside a notebook the plain text of each output is printed on stdout.
package display

import "crypto/rand"

// A Handle is one place in a cell's output. Each of its methods replaces what
// the place shows, also from a goroutine or a later cell.
type Handle struct{ id string }

// Show shows any value: a [Bundler] (such as a [Bundle]) or an image.Image in
// its rich form, and everything else as fmt.Print would.
func Show(v any) *Handle {
	// Random, because a saved notebook outlives the process that numbered its outputs.
	h := &Handle{id: rand.Text()}
	currentSink().Show(h.id, bundleOrText(v))
	return h
}

// Text shows plain text.
func Text(text string) *Handle { return Show(text) }

// HTML shows an HTML fragment.
func HTML(html string) *Handle { return Show(markup("text/html", html)) }

// Markdown shows Markdown.
func Markdown(markdown string) *Handle { return Show(markup("text/markdown", markdown)) }

// SVG shows an SVG image. It stays visible in a notebook that is not trusted.
func SVG(svg string) *Handle { return Show(svgBundle(svg)) }

// PNG shows the contents of a PNG file.
func PNG(png []byte) *Handle { return Show(pngBundle(png)) }

// Show replaces the output with v, which it treats as the function [Show] does.
func (h *Handle) Show(v any) { currentSink().Update(h.id, bundleOrText(v)) }

// Text replaces the output with plain text.
func (h *Handle) Text(text string) { h.Show(text) }

// HTML replaces the output with an HTML fragment.
func (h *Handle) HTML(html string) { h.Show(markup("text/html", html)) }

// Markdown replaces the output with Markdown.
func (h *Handle) Markdown(markdown string) { h.Show(markup("text/markdown", markdown)) }

// SVG replaces the output with an SVG image.
func (h *Handle) SVG(svg string) { h.Show(svgBundle(svg)) }

// PNG replaces the output with the contents of a PNG file.
func (h *Handle) PNG(png []byte) { h.Show(pngBundle(png)) }

// Clear empties the output. The handle can fill it again.
func (h *Handle) Clear() { h.Show("") }

// MIMEBundle returns nil: a handle's output is already on the screen, so a cell
// that ends in one shows nothing more.
func (h *Handle) MIMEBundle() map[string]any { return nil }

// Clear removes everything that the current cell has printed or shown.
func Clear() { currentSink().Clear(false) }

// ClearOnNextOutput is like [Clear], but waits until there is something new to
// show, so that an animation does not flicker.
func ClearOnNextOutput() { currentSink().Clear(true) }
