// Package gonbui stands in for gonb's package of that name, which would show nothing
// here. It has the functions that display something, on top of package display.
package gonbui

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"sync"

	"github.com/loopbook/loopbook/tutorial/display"
)

// IsNotebook is always true.
var IsNotebook = true

// gonb spells these in two ways.
var (
	DisplayHtml, DisplayHtmlf = DisplayHTML, DisplayHTMLF
	DisplayPng, DisplaySvg    = DisplayPNG, DisplaySVG
	UpdateHtml, UniqueId      = UpdateHTML, UniqueID
)

// DisplayHTML is display.HTML.
func DisplayHTML(html string) { display.HTML(html) }

// DisplayHTMLF formats HTML as fmt.Sprintf does, and shows it.
func DisplayHTMLF(format string, args ...any) { display.HTML(fmt.Sprintf(format, args...)) }

// DisplayMarkdown is display.Markdown.
func DisplayMarkdown(markdown string) { display.Markdown(markdown) }

// DisplayPNG is display.PNG.
func DisplayPNG(file []byte) { display.PNG(file) }

// DisplaySVG is display.SVG.
func DisplaySVG(svg string) { display.SVG(svg) }

// DisplayImage shows img as a PNG.
func DisplayImage(img image.Image) error {
	var file bytes.Buffer
	err := png.Encode(&file, img)
	if err == nil {
		display.PNG(file.Bytes())
	}
	return err
}

// EmbedImageAsPNGSrc returns img as the src of an HTML img.
func EmbedImageAsPNGSrc(img image.Image) (string, error) {
	var file bytes.Buffer
	err := png.Encode(&file, img)
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes()), err
}

// ScriptJavascript runs js in the browser.
func ScriptJavascript(js string) { display.Show(display.Bundle{"application/javascript": js}) }

// UniqueID returns a new name for an output.
func UniqueID() string { return rand.Text() }

// UpdateHTML shows html in the output named id, which it makes the first time.
func UpdateHTML(id, html string) { update(id, html, display.HTML, (*display.Handle).HTML) }

// UpdateMarkdown is like UpdateHTML.
func UpdateMarkdown(id, markdown string) {
	update(id, markdown, display.Markdown, (*display.Handle).Markdown)
}

var (
	mu      sync.Mutex
	outputs = map[string]*display.Handle{}
)

func update(id, text string, show func(string) *display.Handle, replace func(*display.Handle, string)) {
	mu.Lock()
	defer mu.Unlock()
	if outputs[id] == nil {
		outputs[id] = show(text)
	} else {
		replace(outputs[id], text)
	}
}

// RequestInput prints prompt. The next read of os.Stdin asks for the answer, which cannot be hidden.
func RequestInput(prompt string, password bool) {
	if password {
		panic("gonbui.RequestInput: a prompt cannot hide what is typed here. Pass a secret in an environment variable")
	}
	fmt.Print(prompt)
}

// Sync does nothing: no output is ever in transit.
func Sync() {}

// Error returns nil: there is no connection to fail.
func Error() error { return nil }
