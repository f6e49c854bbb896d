package folder

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
)

// Parent is where an instructor's course has its exercises' folders.
const Parent = "exercises"

// Exists reports whether the folder called id is meant as an exercise, complete or not.
func Exists(folders fs.FS, id string) bool {
	return slices.ContainsFunc([]string{"exercise.toml", "starter.go", "check.go", "starter.py", "check.py"}, func(name string) bool {
		_, err := fs.Stat(folders, path.Join(id, name))
		return err == nil
	})
}

var packageClause = regexp.MustCompile(`(?m)^package[ \t]+[\pL\pN_-]+`)

// Definition returns a cell that gives e to tutorial.Define. It opens with the
// lines of check.go, so their numbers hold.
func (e Exercise) Definition() string {
	fields := struct {
		Texts
		ID, Starter, Solution string
	}{Texts: e.Texts, ID: e.ID, Starter: e.Starter.Cell}
	fields.Equivalents = nil
	if len(e.Solutions) > 0 {
		fields.Solution = e.Solutions[0].Cell
	}
	data, _ := json.Marshal(fields) // it holds only strings and bools

	source, check := e.Check, "nil"
	if source != "" {
		check = "Check"
	} else if e.PythonCheck != "" {
		check = fmt.Sprintf("tutorial.PythonCheck(%q)", e.PythonCheck)
	}
	if clause := packageClause.FindStringIndex(source); clause != nil {
		source = source[:clause[0]] + source[clause[1]:]
	}
	return source + fmt.Sprintf(`
{
	e := tutorial.Exercise{Check: %s}
	err := json.Unmarshal([]byte(%q), &e)
	if err == nil {
		err = tutorial.Define(e)
	}
	if err != nil {
		panic(err)
	}
}`, check, data)
}
