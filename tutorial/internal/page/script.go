package page

import (
	"encoding/json"
	"fmt"
	"strings"
)

// minified drops a script's comment lines and indentation, since every output carries it.
func minified(source string) string {
	var b strings.Builder
	for line := range strings.Lines(source) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "//") {
			b.WriteString(line)
		}
	}
	return b.String()
}

// invocation calls a script with the element of its output, and with data.
func invocation(script string, data any) string {
	// Strings and numbers always encode. The encoder escapes <, so no text can end an export's script.
	encoded, _ := json.Marshal(data)
	return fmt.Sprintf("(%s)(element,%s)", script, encoded)
}

// A textTable lets a script's data hold each text once.
type textTable struct {
	texts  []string
	places map[string]int
}

func (t *textTable) index(text string) int {
	if _, known := t.places[text]; !known {
		if t.places == nil {
			t.places = map[string]int{}
		}
		t.places[text], t.texts = len(t.texts), append(t.texts, text)
	}
	return t.places[text]
}

func (t *textTable) indexes(texts []string) (found []int) {
	for _, text := range texts {
		found = append(found, t.index(text))
	}
	return found
}
