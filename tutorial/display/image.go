package display

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html"
	"image"
	"image/png"
	"strings"
)

const svgType = "image/svg+xml"

// SVGTag returns an HTML img element that holds svg, with alt as its description.
//
// In a notebook that is not yet trusted, JupyterLab blanks SVG outputs and strips
// inline svg elements, but it shows this. Inside the image, prefers-color-scheme
// follows Lab's theme, currentColor is black, and scripts do not run.
func SVGTag(svg, alt string) string {
	return `<img src="data:` + svgType + `;base64,` + base64.StdEncoding.EncodeToString([]byte(standalone(svg))) +
		`" alt="` + html.EscapeString(alt) + `">`
}

// standalone adds the namespace that inline SVG may leave out and an image may not.
func standalone(svg string) string {
	before, rest, found := strings.Cut(svg, "<svg")
	if attributes, _, _ := strings.Cut(rest, ">"); !found || strings.Contains(attributes, "xmlns=") {
		return svg
	}
	return before + `<svg xmlns="http://www.w3.org/2000/svg"` + rest
}

func svgBundle(svg string) Bundle {
	return Bundle{"text/html": SVGTag(svg, "SVG image"), svgType: standalone(svg), "text/plain": "[SVG image]"}
}

func pngBundle(data []byte) Bundle {
	size, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return Bundle{"text/plain": "[not a PNG image: " + err.Error() + "]"}
	}
	return Bundle{
		"image/png":  base64.StdEncoding.EncodeToString(data),
		"text/plain": fmt.Sprintf("[PNG image, %d×%d]", size.Width, size.Height),
	}
}

func imageBundle(img image.Image) Bundle {
	var data bytes.Buffer
	if err := png.Encode(&data, img); err != nil {
		return Bundle{"text/plain": "[image cannot be shown: " + err.Error() + "]"}
	}
	return pngBundle(data.Bytes())
}
