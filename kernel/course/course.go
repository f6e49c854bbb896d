// Package course reads, proves and packs a course: a folder of notebooks and data
// files, with its exercises in folders beside them or defined in their cells.
package course

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/kernel/cell"
	"github.com/loopbook/loopbook/kernel/notebook"
	"github.com/loopbook/loopbook/tutorial/folder"
)

// The limits of a course, unpacked.
const (
	MaxSize  = 512 << 20
	MaxFiles = 10_000
)

// Files is a tree of files in memory.
type Files = fstest.MapFS

// A Course is an instructor's files, and the copy that learners get.
type Course struct {
	Copy     Files
	Warnings []string // of answers that the copy may show
	Faults   []string // of exercises that it lacks

	isOurs    bool
	source    Files
	notebooks []*notebook.Notebook // of Copy
}

// Open reads a course from a folder or a zip file. The paths in except are no
// part of it, even if they are in its folder.
func Open(name string, except ...string) (*Course, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, fmt.Errorf("%w; name a course's folder or its .zip file", err)
	}
	var source Files
	if info.IsDir() {
		source, err = readFolder(name, except)
	} else {
		source, err = readZip(name)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	c, err := of(source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return c, nil
}

// Embedded reads a course that is part of the program.
func Embedded(files fs.FS) (*Course, error) {
	source, err := readTree(files, func(string) bool { return false })
	if err != nil {
		return nil, err
	}
	c, err := of(source)
	if err == nil {
		c.isOurs = true
	}
	return c, err
}

// Translate makes the copy run in l. Of an instructor's course, the words stay theirs.
func (c *Course) Translate(l phrase.Language) error {
	for _, n := range c.notebooks {
		n.Translate(l, c.isOurs)
		file, err := n.Bytes()
		if err != nil {
			return err
		}
		c.Copy[n.Path] = &fstest.MapFile{Data: file}
	}
	return nil
}

func of(source Files) (c *Course, err error) {
	c = &Course{source: source, Copy: Files{}}
	var homes []string
	for _, name := range slices.Sorted(maps.Keys(source)) {
		switch home := c.exerciseOf(name); {
		case home != "":
			homes = append(homes, home)
		case notebook.Is(name):
			n, err := notebook.Parse(name, source[name].Data)
			if err != nil {
				return nil, err
			}
			file, warnings, err := n.HandOut(c.foldersBeside(name))
			if err != nil {
				return nil, err
			}
			c.Copy[name], c.Warnings = &fstest.MapFile{Data: file}, append(c.Warnings, warnings...)
		default:
			c.Copy[name] = source[name]
		}
	}
	if c.notebooks, err = notebook.All(c.Copy); err == nil && c.notebooks == nil {
		err = errors.New("it holds no Go notebook; `loopbook new DIR` starts a course")
	}
	slices.Sort(homes)
	for _, home := range slices.Compact(homes) {
		c.noteIfUnused(home)
	}
	return c, err
}

// noteIfUnused says why an exercise's folder is in no notebook of the copy.
func (c *Course) noteIfUnused(home string) {
	parent, id := path.Dir(home), path.Base(home)
	mend := "give one a cell that holds its starter"
	for _, n := range c.notebooks {
		if !slices.Contains(n.Exercises(), id) {
			continue
		}
		if wanted := path.Join(path.Dir(n.Path), folder.Parent, id); wanted == home {
			return
		} else if !folder.Exists(c.source, wanted) {
			mend = fmt.Sprintf("for %s, move it to %s", n.Path, wanted)
		}
	}
	if path.Base(parent) == folder.Parent {
		c.Faults = append(c.Faults, fmt.Sprintf("%s is in no notebook beside %s: %s", home, parent, mend))
	} else {
		c.Warnings = append(c.Warnings, fmt.Sprintf("%s is left out: it holds an exercise, and is not in a folder called %q", home, folder.Parent))
	}
}

// exerciseOf returns the exercise's folder that a file is in, or "". One that is
// misplaced, or a backup, counts too: its solutions must not be handed out as data.
func (c *Course) exerciseOf(name string) string {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if path.Base(path.Dir(dir)) == folder.Parent && folder.Exists(c.source, dir) || c.source[path.Join(dir, "exercise.toml")] != nil {
			return dir
		}
	}
	return ""
}

func (c *Course) foldersBeside(notebook string) fs.FS {
	folders, _ := fs.Sub(c.source, path.Join(path.Dir(notebook), folder.Parent)) // the path is valid
	return folders
}

// First returns the path of the notebook to begin with: the first by name, of those nearest the top.
func (c *Course) First() string {
	return slices.MinFunc(c.notebooks, func(a, b *notebook.Notebook) int {
		return strings.Count(a.Path, "/") - strings.Count(b.Path, "/")
	}).Path
}

// OwnIn returns the first notebook in dir, if dir holds an instructor's course or a learner's copy of one.
func OwnIn(dir string) (first string, found bool) {
	entries, _ := os.ReadDir(dir) // a folder that is not there holds none
	folders := os.DirFS(filepath.Join(dir, folder.Parent))
	for _, entry := range entries {
		if !notebook.Is(entry.Name()) || notebook.IsLitter(entry.Name()) {
			continue
		}
		n, err := notebook.Read(filepath.Join(dir, entry.Name()))
		if err != nil {
			continue
		}
		if first == "" {
			first = entry.Name()
		}
		if slices.ContainsFunc(n.Code(), func(c notebook.Code) bool { return cell.IsSealed(c.Source) }) ||
			slices.ContainsFunc(n.Exercises(), func(id string) bool { return folder.Exists(folders, id) }) {
			return first, true
		}
	}
	return "", false
}
