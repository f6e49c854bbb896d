package page

import (
	"fmt"
	"strings"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/tutorial/internal/story"
)

// Text tells each story in a line a step. It is sentences and not a drawing, so
// that a screen reader makes as much of it as a terminal does.
func Text(stories ...*story.Story) string {
	var b strings.Builder
	for i, s := range stories {
		if i > 0 {
			b.WriteByte('\n')
		}
		tell(&b, s)
	}
	return b.String()
}

func tell(b *strings.Builder, s *story.Story) {
	if s.Title == "" {
		b.WriteString("Timeline\n")
	} else {
		fmt.Fprintf(b, "Timeline: %s\n", s.Title)
	}
	width := 0
	for _, step := range s.Steps {
		width = max(width, phrase.Width(phrase.Duration(step.Start)))
	}
	for _, step := range s.Steps {
		line := strings.TrimSpace(step.Why + " " + step.Did)
		if step.Differs {
			line += " (This is the first difference.)"
		}
		fmt.Fprintf(b, "  %*s  %s\n", width, phrase.Duration(step.Start), line)
	}
	for _, line := range append([]string{s.Ending, s.Verdict}, s.LeftOut...) {
		if line != "" {
			fmt.Fprintln(b, line)
		}
	}
}
