package worker

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// jsonType matches the MIME types whose form, by nbformat's schema, may be any JSON value.
var jsonType = regexp.MustCompile(`^application/(.*\+)?json$`)

// dropMalformed removes from a decoded bundle the forms that would make a saved
// notebook invalid, and says so.
func (p *process) dropMalformed(bundle map[string]any) {
	for _, mime := range slices.Sorted(maps.Keys(bundle)) {
		if jsonType.MatchString(mime) {
			continue
		}
		if text, ok := JoinLines(bundle[mime]); ok {
			bundle[mime] = text
			continue
		}
		delete(bundle, mime)
		p.owner.output.stream(Stderr, fmt.Sprintf("The output's %q form is left out: it must be a string or a []byte.\n", mime))
	}
}

// JoinLines reads decoded JSON as Jupyter reads text: a string, or an array of its lines.
func JoinLines(value any) (text string, ok bool) {
	lines, isArray := value.([]any)
	if !isArray {
		text, ok = value.(string)
		return text, ok
	}
	var joined strings.Builder
	for _, line := range lines {
		if text, ok = line.(string); !ok {
			return "", false
		}
		joined.WriteString(text)
	}
	return joined.String(), true
}
