package kernel

import (
	"slices"
	"unicode/utf8"

	"github.com/loopbook/loopbook/tutorial/display"
)

// The types of the messages that carry output.
const (
	streamMessage  = "stream"
	displayMessage = "display_data"
	updateMessage  = "update_display_data"
	clearMessage   = "clear_output"
)

// An item is one message of output.
type item struct {
	kind   string
	name   string // of the stream, or the display's ID
	text   []byte
	bundle display.Bundle
	size   int // of bundle
	wait   bool
}

func (it item) content() any {
	switch it.kind {
	case streamMessage:
		return object{"name": it.name, "text": string(it.text)}
	case clearMessage:
		return object{"wait": it.wait}
	}
	return object{"data": it.bundle, "metadata": object{}, "transient": object{"display_id": it.name}}
}

// Past either of these a batch is a flood, and drops what nobody would see.
const (
	floodItems = 32
	floodSize  = 1 << 20
)

// A batch is the output that waits to be published, in order.
type batch struct {
	items []item
	size  int
}

func (b *batch) flooded() bool { return len(b.items) > floodItems || b.size > floodSize }

// weight estimates the memory that the batch holds.
func (b *batch) weight() int { return b.size + 256*len(b.items) }

func (b *batch) addText(stream, text string) {
	b.add(item{kind: streamMessage, name: stream, text: []byte(text)})
}

// add joins text to the text before it, if that is of the same stream.
func (b *batch) add(it item) {
	b.size += it.size + len(it.text)
	if n := len(b.items) - 1; n >= 0 && it.kind == streamMessage && b.items[n].kind == streamMessage && b.items[n].name == it.name {
		b.items[n].text = append(b.items[n].text, it.text...)
	} else {
		b.items = append(b.items, it)
	}
}

// compact drops what a later item of the batch clears or replaces, and joins the
// text that this brings together.
func (b *batch) compact() {
	var kept []item
	var cleared, followed, waiting bool // what the later items do
	replaced := map[string]bool{}
	for _, it := range slices.Backward(b.items) {
		keep := !cleared
		switch {
		case it.kind == updateMessage: // no clear drops it: its display may be in another cell
			keep, replaced[it.name] = !replaced[it.name], true
		case it.kind != clearMessage:
			followed = true
		case it.wait && !followed: // it has removed nothing yet
			keep, waiting = keep && !waiting, true
		default:
			cleared = true
		}
		if keep {
			kept = append(kept, it)
		}
	}
	*b = batch{}
	for _, it := range slices.Backward(kept) {
		b.add(it)
	}
}

// sizeOf estimates the length of a value that came from JSON.
func sizeOf(v any) (size int) {
	switch v := v.(type) {
	case string:
		return len(v)
	case []any:
		for _, element := range v {
			size += sizeOf(element)
		}
	case map[string]any:
		for key, element := range v {
			size += len(key) + sizeOf(element)
		}
	}
	return size + 8
}

// splitPartial cuts off a last character that is not yet whole.
func splitPartial(text string) (whole, partial string) {
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax+1); i-- {
		if utf8.RuneStart(text[i]) {
			if !utf8.FullRuneInString(text[i:]) {
				return text[:i], text[i:]
			}
			break
		}
	}
	return text, ""
}
