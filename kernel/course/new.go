package course

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/loopbook/loopbook/kernel/notebook"
)

//go:embed template
var template embed.FS

// New starts a course in dir, with one exercise of each kind. It returns the paths that it wrote.
func New(dir string) (written []string, err error) {
	entries, _ := os.ReadDir(dir) // Write says what is wrong with it
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !notebook.IsLitter(e.Name()) }) {
		return nil, fmt.Errorf("%s is not empty; name a new folder", dir)
	}
	tree, _ := fs.Sub(template, "template") // the path is valid
	c, err := Embedded(tree)
	if err != nil {
		return nil, err
	}
	written, _, err = Write(dir, c.source)
	return written, err
}
