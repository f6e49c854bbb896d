package kernel

import (
	"unicode/utf8"

	"github.com/loopbook/loopbook/kernel/eval"
	"github.com/loopbook/loopbook/kernel/wire"
)

// A draft is a cell that is being typed. Jupyter counts code points, and the
// evaluator bytes.
type draft struct {
	Code   string `json:"code"`
	Cursor *int   `json:"cursor_pos"`
}

// offset returns the cursor in bytes. One that is missing or past the end is at the end.
func (d draft) offset() int {
	if d.Cursor != nil {
		passed := 0
		for offset := range d.Code {
			if passed >= *d.Cursor {
				return offset
			}
			passed++
		}
	}
	return len(d.Code)
}

func (d draft) position(offset int) int {
	return utf8.RuneCountInString(d.Code[:min(max(offset, 0), len(d.Code))])
}

func (k *kernel) complete(_ *wire.Message, d draft) object {
	completion := k.supervisor.Complete(d.Code, d.offset())
	start, end := d.position(completion.Start), d.position(completion.End)
	matches, details := []string{}, []object{}
	for _, m := range completion.Matches {
		matches = append(matches, m.Text)
		details = append(details, object{"start": start, "end": end, "text": m.Text, "type": m.Kind, "signature": m.Signature})
	}
	return object{
		"matches": matches, "cursor_start": start, "cursor_end": end,
		"metadata": object{"_jupyter_types_experimental": details}, // where JupyterLab finds its icons
	}
}

func (k *kernel) inspect(_ *wire.Message, d draft) object {
	data := object{}
	text, found := k.supervisor.Inspect(d.Code, d.offset())
	if found {
		data["text/plain"] = text
	}
	return object{"found": found, "data": data, "metadata": object{}}
}

func (k *kernel) isComplete(_ *wire.Message, d draft) object {
	switch state, indent := k.supervisor.IsComplete(d.Code); state {
	case "":
		return object{"status": "unknown"}
	case eval.Incomplete:
		return object{"status": state, "indent": indent}
	default:
		return object{"status": state}
	}
}
