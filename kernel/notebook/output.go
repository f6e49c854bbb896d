package notebook

import (
	"slices"
	"strings"

	"github.com/loopbook/loopbook/kernel/eval"
)

// An output is printed text, a display, a cell's result or its failure.
type output struct {
	stream string // "stdout" or "stderr", with text
	text   []byte

	bundle object
	count  int // the cell's, if bundle is its result

	failure *eval.Failure
}

func (o *output) plainText() string {
	text, _ := o.bundle["text/plain"].(string)
	return text
}

// size is roughly how many bytes the output holds.
func (o *output) size() int {
	size := len(o.text)
	for mime, form := range o.bundle {
		text, _ := form.(string)
		size += len(mime) + len(text)
	}
	return size
}

// stored returns the output as an .ipynb file has it.
func (o *output) stored() object {
	switch {
	case o.stream != "":
		return object{"output_type": "stream", "name": o.stream, "text": splitLines(overstrike(string(o.text)))}
	case o.failure != nil:
		traceback := append([]string{}, o.failure.Traceback...)
		return object{"output_type": "error", "ename": o.failure.Name, "evalue": o.failure.Message, "traceback": traceback}
	}
	data := object{}
	for mime, form := range o.bundle {
		data[mime] = form
		if text, ok := form.(string); ok && storedAsLines(mime) {
			data[mime] = splitLines(text)
		}
	}
	if o.count > 0 {
		return object{"output_type": "execute_result", "execution_count": o.count, "data": data, "metadata": object{}}
	}
	return object{"output_type": "display_data", "data": data, "metadata": object{}}
}

func storedAsLines(mime string) bool {
	return strings.HasPrefix(mime, "text/") || mime == "image/svg+xml" || mime == "application/javascript"
}

// overstrike applies carriage returns and backspaces, as Lab does before it saves.
func overstrike(text string) string {
	if !strings.ContainsAny(text, "\r\b") {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		var shown []rune
		cursor := 0
		for _, r := range line {
			switch r {
			case '\r':
				cursor = 0
			case '\b':
				if cursor > 0 {
					shown = slices.Delete(shown, cursor-1, min(cursor+1, len(shown)))
					cursor--
				}
			default:
				shown = slices.Replace(shown, cursor, min(cursor+1, len(shown)), r)
				cursor++
			}
		}
		lines[i] = string(shown)
	}
	return strings.Join(lines, "\n")
}
