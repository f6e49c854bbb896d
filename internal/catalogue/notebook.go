package catalogue

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/loopbook/loopbook/internal/cellwatch"
	"github.com/loopbook/loopbook/internal/phrase"
)

// workingFolder is where the front end started the kernel, wherever a cell goes since.
var workingFolder, _ = os.Getwd()

// OfNotebook returns the language of the notebook at path. Some front ends do not
// name their notebook, and a new one is of no edition: then it is the language of
// the course in the working folder, if its notebooks agree.
func OfNotebook(path string) phrase.Language {
	tags := editions(path)
	if tags == nil {
		// Only what is named as the course is, so that a folder of large notebooks costs nothing.
		paths, _ := fs.Glob(os.DirFS(workingFolder), "0[0-9]-*.ipynb") // the pattern is valid
		for i, name := range paths {
			paths[i] = filepath.Join(workingFolder, name)
		}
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
