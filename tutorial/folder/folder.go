// Package folder reads an exercise from the files in which it is written.
//
//	ID/exercise.toml  the texts
//	ID/starter.go     the cell as the learner finds it
//	ID/check.go       func Check, for an exercise that is answered with code
//	ID/solution.go    the answer that tutorial.Solution shows
//	ID/solutions/*.go other right answers
//	ID/mistakes/*.go  wrong answers, each with a comment "// Feedback: ..."
//
// Each Go file but check.go is a whole program, which [Cell] turns into a cell.
// An exercise that is answered in Python has .py files of the same names.
package folder

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// An Exercise is all that its folder holds.
type Exercise struct {
	ID string
	Texts
	Starter     Program
	Check       string    // the text of check.go, if there is one
	PythonCheck string    // or that of check.py
	Solutions   []Program // solution.go comes first
	Mistakes    []Mistake
}

// Texts is exercise.toml. Its keys are the fields' names in lower case, and mean
// what the same fields of tutorial.Exercise do.
type Texts struct {
	Title       string
	Hints       []string
	Explanation string
	Output      []string
	Traps       []Trap
	Choices     []Choice
	Equivalents []Equivalent
}

// A Trap is a wrong prediction, and the belief that leads to it.
type Trap struct{ Guess, Why string }

// A Choice is one possible answer to a question.
type Choice struct {
	Text, Why string
	Right     bool
}

// An Equivalent names changes to a solution that leave it right, and the reason.
type Equivalent struct {
	Mutants []string
	Why     string
}

// A Program is a Go file that stands for a cell.
type Program struct {
	File   string // its path, from the exercise's ID on
	Source string
	Cell   string
}

// EarlierCells returns what stands below the program's main, in place of the page's earlier cells.
func (p Program) EarlierCells() string {
	_, main, _ := strings.Cut(p.Source, "\nfunc main()")
	_, below, _ := strings.Cut(main, "\n}")
	return below
}

// A Mistake is a wrong answer, and part of what its author must be told.
type Mistake struct {
	Program
	Feedback string
}

// Read reads the folder called id.
func Read(folders fs.FS, id string) (Exercise, error) {
	e := Exercise{ID: id}
	var err error
	if e.Texts, err = readTexts(folders, path.Join(id, "exercise.toml")); err != nil {
		return e, err
	}
	ext, checkText := ".go", &e.Check
	if _, err := fs.Stat(folders, path.Join(id, "starter.py")); err == nil {
		ext, checkText = ".py", &e.PythonCheck
	}
	if e.Starter, err = readProgram(folders, path.Join(id, "starter"+ext)); err != nil {
		return e, err
	}
	check, err := readText(folders, path.Join(id, "check"+ext))
	if errors.Is(err, fs.ErrNotExist) && len(e.Output)+len(e.Choices) == 0 {
		return e, fmt.Errorf("%s needs a check%s, or else output or choices in its exercise.toml", id, ext)
	} else if errors.Is(err, fs.ErrNotExist) {
		return e, nil
	} else if err != nil {
		return e, err
	}
	if *checkText = check; strings.TrimSpace(check) == "" {
		return e, fmt.Errorf("%s/check%s is empty", id, ext)
	}

	solution, err := readProgram(folders, path.Join(id, "solution"+ext))
	if err != nil {
		return e, err
	}
	others, err := readPrograms(folders, path.Join(id, "solutions"))
	if err != nil {
		return e, err
	}
	e.Solutions = append([]Program{solution}, others...)
	e.Mistakes, err = readMistakes(folders, path.Join(id, "mistakes"))
	return e, err
}

// readText reads a file as editors save it: with a byte-order mark, as UTF-16, or with any line ends.
func readText(folders fs.FS, file string) (string, error) {
	data, err := fs.ReadFile(folders, file)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s: %w", file, fs.ErrNotExist)
	} else if err != nil {
		return "", err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return "", fmt.Errorf("%s is not UTF-8 text; save it as UTF-8", file)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), nil
}

func readTexts(folders fs.FS, file string) (texts Texts, err error) {
	data, err := readText(folders, file)
	if err != nil {
		return texts, err
	}
	keys, err := toml.Decode(data, &texts)
	if err != nil {
		return texts, fmt.Errorf("%s: %w", file, err)
	}
	if unknown := keys.Undecoded(); len(unknown) > 0 {
		return texts, fmt.Errorf("%s: an exercise has no key %q", file, unknown[0].String())
	}
	return texts, nil
}

func readProgram(folders fs.FS, file string) (Program, error) {
	source, err := readText(folders, file)
	if err != nil {
		return Program{}, err
	}
	cell, err := CellOf(file, source)
	if err != nil {
		return Program{}, fmt.Errorf("%s: %w", file, err)
	}
	return Program{File: file, Source: source, Cell: cell}, nil
}

// readPrograms reads the Go and Python files of a folder, which need not exist.
func readPrograms(folders fs.FS, dir string) (programs []Program, err error) {
	entries, err := fs.ReadDir(folders, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		if name := entry.Name(); (path.Ext(name) == ".go" || IsPython(name)) && !strings.HasPrefix(name, ".") {
			program, err := readProgram(folders, path.Join(dir, name))
			if err != nil {
				return nil, err
			}
			programs = append(programs, program)
		}
	}
	return programs, nil
}

var feedbackComment = regexp.MustCompile(`(?m)^(?://|#) Feedback: *(\S.*?)\s*$`)

func readMistakes(folders fs.FS, dir string) (mistakes []Mistake, err error) {
	programs, err := readPrograms(folders, dir)
	for _, program := range programs {
		comment := feedbackComment.FindStringSubmatch(program.Source)
		if comment == nil {
			return nil, fmt.Errorf(`%s: above its package clause it needs a line "// Feedback: " with words of its card`, program.File)
		}
		mistakes = append(mistakes, Mistake{program, comment[1]})
	}
	return mistakes, err
}
