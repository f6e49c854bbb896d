package catalogue

import (
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Markdown returns a cell with each of its paragraphs translated. Of a block
// of code, only the comments are.
func Markdown(cell string, translate func(string) string) string {
	var out, paragraph, code, fence string
	endParagraph := func() {
		if text := strings.TrimSpace(paragraph); text != "" {
			out += strings.Replace(paragraph, text, paragraphOrDiagram(text, translate), 1)
		}
		paragraph = ""
	}
	for line := range strings.Lines(cell) {
		switch bare := strings.TrimSpace(line); {
		case fence != "" && bare == "```":
			out += comments(code, fence == "```python", translate) + line
			code, fence = "", ""
		case fence != "":
			code += line
		case strings.HasPrefix(bare, "```"):
			fence = bare
			fallthrough
		case bare == "":
			endParagraph()
			out += line
		default:
			paragraph += line
		}
	}
	endParagraph()
	return out + code
}

var (
	diagram = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^<img alt="([^"]*)" src="data:image/svg\+xml,([^"]*)">$`)
	})
	diagramLabel = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(%3Ctext.*?%3E)(.*?)(%3C/text%3E)`) })
)

// paragraphOrDiagram translates a diagram as two messages: its description, and its labels, a line each.
func paragraphOrDiagram(text string, translate func(string) string) string {
	image := diagram().FindStringSubmatch(text)
	if image == nil {
		return translate(text)
	}
	description := html.EscapeString(translate(html.UnescapeString(image[1])))
	var english []string
	for _, label := range diagramLabel().FindAllStringSubmatch(image[2], -1) {
		words, _ := url.PathUnescape(label[2]) // what a browser cannot read is no label
		english = append(english, html.UnescapeString(words))
	}
	svg, labels := image[2], strings.Split(translate(strings.Join(english, "\n")), "\n")
	if len(labels) == len(english) && !slices.Equal(labels, english) {
		svg = diagramLabel().ReplaceAllStringFunc(svg, func(label string) string {
			parts, words := diagramLabel().FindStringSubmatch(label), labels[0]
			labels = labels[1:]
			return parts[1] + strings.ReplaceAll(url.QueryEscape(html.EscapeString(words)), "+", "%20") + parts[3]
		})
	}
	return `<img alt="` + description + `" src="data:image/svg+xml,` + svg + `">`
}

// Code returns a cell of Go, or of %%python, with its comments translated and all else as it was.
func Code(cell string, translate func(string) string) string {
	return comments(cell, strings.HasPrefix(cell, "%%python"), translate)
}

// These match a literal, in which nothing is a comment, or else a comment. One
// that begins its line takes in those on the lines below.
var (
	goText = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("`[^`]*`|" + `/\*(?s:.*?)\*/|` + quoted + `|(?m:^[ \t]*// .*(?:\n[ \t]*// .*)*)|// .*|//.*`)
	})
	pythonText = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"""(?s:.*?)"""|'''(?s:.*?)'''|` + quoted + `|(?m:^[ \t]*# .*(?:\n[ \t]*# .*)*)|# .*|#.*`)
	})
)

const quoted = `"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`

// comments takes only a translation of as many lines, so that line numbers hold in every edition.
func comments(code string, isPython bool, translate func(string) string) string {
	pattern, mark := goText, "// "
	if isPython {
		pattern, mark = pythonText, "# "
	}
	return pattern().ReplaceAllStringFunc(code, func(match string) string {
		if !strings.HasPrefix(strings.TrimLeft(match, " \t"), mark) {
			return match
		}
		var indents, texts []string
		for line := range strings.SplitSeq(match, "\n") {
			indent, text, _ := strings.Cut(line, mark)
			indents, texts = append(indents, indent), append(texts, text)
		}
		lines := strings.Split(translate(strings.Join(texts, "\n")), "\n")
		if len(lines) != len(texts) {
			return match
		}
		for i := range lines {
			lines[i] = indents[i] + mark + lines[i]
		}
		return strings.Join(lines, "\n")
	})
}
