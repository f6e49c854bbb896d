package display

import (
	"fmt"
	"image"
	"reflect"
	"strings"
)

// A Bundle is one output in several forms, by MIME type. The front end shows the
// richest that it knows. A form is a string, a []byte, or, for a JSON type,
// anything that encoding/json can write.
//
//	display.Show(display.Bundle{"text/latex": `$e^{i\pi}=-1$`, "text/plain": "e^(iπ) = -1"})
type Bundle map[string]any

// MIMEBundle returns b.
func (b Bundle) MIMEBundle() map[string]any { return b }

// A Bundler is a value that chooses how it looks, when it is passed to [Show] or
// is a cell's last expression. An empty bundle shows nothing.
type Bundler interface {
	MIMEBundle() map[string]any
}

// BundleOf returns the rich form of v, which always has text/plain. It reports
// false unless v is a [Bundler] or an image.Image, and is no nil pointer. A nil
// bundle with true means that v asks not to be shown.
func BundleOf(v any) (map[string]any, bool) {
	if rv := reflect.ValueOf(v); rv.Kind() == reflect.Pointer && rv.IsNil() {
		return nil, false
	}
	switch v := v.(type) {
	case Bundler:
		return normalized(v.MIMEBundle(), v), true
	case image.Image:
		return imageBundle(v), true
	}
	return nil, false
}

func bundleOrText(v any) Bundle {
	if b, _ := BundleOf(v); b != nil {
		return b
	}
	if _, silent := v.(Bundler); silent {
		v = ""
	}
	return Bundle{"text/plain": fmt.Sprint(v)}
}

// normalized copies b, with text as strings (JSON would write bytes as base64)
// and with a plain form.
func normalized(b map[string]any, source any) map[string]any {
	if len(b) == 0 {
		return nil
	}
	out := make(map[string]any, len(b)+1)
	for mime, form := range b {
		if raw, ok := form.([]byte); ok && (strings.HasPrefix(mime, "text/") || mime == svgType) {
			form = string(raw)
		}
		out[mime] = form
	}
	if _, ok := out["text/plain"]; !ok {
		out["text/plain"] = "[rich output]"
		if s, ok := source.(fmt.Stringer); ok {
			out["text/plain"] = s.String()
		}
	}
	return out
}

// markup is text that can be read as it stands where it cannot be rendered.
func markup(mime, text string) Bundle { return Bundle{mime: text, "text/plain": text} }
