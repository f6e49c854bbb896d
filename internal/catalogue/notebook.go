package catalogue

import (
	"path/filepath"
	"slices"

	"github.com/loopbook/loopbook/internal/cellwatch"
	"github.com/loopbook/loopbook/internal/phrase"
)

// OfNotebook returns the language of the notebook at path. Some front ends do not
// name their notebook, and a new one is of no edition: then it is the language of
// the course in the working folder, if its notebooks agree.
func OfNotebook(path string) phrase.Language {
	tags := editions(path)
	if tags == nil {
		paths, _ := filepath.Glob("*.ipynb") // the pattern is valid
		tags = editions(paths...)
	}
	if len(tags) != 1 {
		return phrase.English
	}
	l, _ := Open(tags[0]) // one that we lack is English, and the notebook's first cell says so
	return l
}

func editions(paths ...string) (tags []string) {
	for _, path := range paths {
		if m := cellwatch.ReadMetadata(path); (m.Language != "" || m.Exercises != nil) && !slices.Contains(tags, m.Language) {
			tags = append(tags, m.Language)
		}
	}
	return tags
}
