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
	fmt.Fprintln(b, heading(s.Title))
	width := 0
	for _, step := range s.Steps {
		width = max(width, phrase.Width(story.Time(step.Start)))
	}
	for _, step := range s.Steps {
		line := strings.TrimSpace(step.Why + " " + strings.Join(step.Did, " "))
		if step.Differs {
			line += " " + firstDifference()
		}
		fmt.Fprintf(b, "  %*s  %s\n", width, story.Time(step.Start), line)
	}
	for _, line := range append([]string{s.Ending, s.Verdict, s.Caveat}, s.LeftOut...) {
		if line != "" {
			fmt.Fprintln(b, line)
		}
	}
}
