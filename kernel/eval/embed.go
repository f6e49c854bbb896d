package eval

import (
	"embed"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unsafe"

	"github.com/loopbook/loopbook/kernel/cell"
)

const embedDirective = "//go:embed"

// embedFiles reads the files that the cell's //go:embed lines name, for its variables.
func (c *compilation) embedFiles() (problems []problem) {
	text := c.origin.text
	if !strings.Contains(text, embedDirective) {
		return nil
	}
	var patterns []string
	first := -1 // the offset of the first directive that is waiting for its variable
	for _, t := range append(cell.Scan(text), cell.Token{Kind: token.EOF, Start: len(text), End: len(text)}) {
		rest, isDirective := strings.CutPrefix(text[t.Start:t.End], embedDirective)
		switch {
		case t.Kind == token.COMMENT && isDirective && (rest == "" || unicode.IsSpace(rune(rest[0]))):
			more, err := splitPatterns(rest)
			if before := strings.TrimRight(text[:t.Start], " \t"); before != "" && !strings.HasSuffix(before, "\n") {
				err = errors.New("misplaced go:embed directive: it needs a line of its own, above the variable")
			}
			if err != nil {
				problems = append(problems, problem{c.origin, t.Start, err.Error()})
			} else if patterns = append(patterns, more...); first < 0 {
				first = t.Start
			}
		case first >= 0 && t.Kind != token.COMMENT && t.Kind != token.VAR:
			if err := c.embedIn(t.Start, patterns); err != nil {
				problems = append(problems, problem{c.origin, first, err.Error()})
			}
			patterns, first = nil, -1
		}
	}
	return problems
}

// splitPatterns divides a directive's text at spaces that are not in quotes.
func splitPatterns(text string) (patterns []string, err error) {
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		word := strings.Fields(text)[0]
		pattern := word
		if text[0] == '"' || text[0] == '`' {
			if word, err = strconv.QuotedPrefix(text); err != nil {
				return nil, fmt.Errorf("invalid quoted string in //go:embed: %s", text)
			}
			pattern, _ = strconv.Unquote(word) // QuotedPrefix has checked it
		}
		patterns, text = append(patterns, pattern), text[len(word):]
	}
	if patterns == nil {
		return nil, errors.New("usage: //go:embed pattern")
	}
	return patterns, nil
}

// embedIn gives files to the variable whose name is at offset.
func (c *compilation) embedIn(offset int, patterns []string) error {
	spec := c.valueSpecAt(offset)
	if spec == nil {
		return errors.New("misplaced go:embed directive: the next line must declare a variable with var")
	}
	object := c.checked.info.Defs[spec.Names[0]]
	i := slices.IndexFunc(c.variables, func(own ownVariable) bool { return own.object == object })
	switch {
	case len(spec.Names) > 1:
		return errors.New("go:embed cannot apply to multiple vars")
	case spec.Values != nil:
		return errors.New("go:embed cannot apply to var with initializer")
	case i < 0 && object.Name() != "_":
		return errors.New("go:embed cannot apply to var inside func or block")
	}
	files, err := readPatterns(c.session.folder, patterns)
	if err != nil {
		return err
	}
	value, err := embeddedValue(object.Type(), files)
	if err == nil && i >= 0 {
		c.variables[i].variable.embedded, c.variables[i].variable.initial = reflect.ValueOf(value), nil
	}
	return err
}

// valueSpecAt returns the declaration of variables that begins at offset, or nil.
func (c *compilation) valueSpecAt(offset int) *ast.ValueSpec {
	for _, p := range c.ownPieces() {
		for node := range ast.Preorder(p.declaration()) {
			if spec, ok := node.(*ast.ValueSpec); ok && p.offsetOf(spec.Pos()) == offset {
				if _, isVariable := c.checked.info.Defs[spec.Names[0]].(*types.Var); isVariable {
					return spec
				}
			}
		}
	}
	return nil
}

// readPatterns returns the contents of the files in folder that patterns match, by name.
func readPatterns(folder string, patterns []string) (map[string]string, error) {
	files := map[string]string{}
	for _, pattern := range patterns {
		if err := readPattern(os.DirFS(folder), pattern, files); err != nil {
			return nil, fmt.Errorf("pattern %s: %w\n\tPatterns are relative to the notebook's folder, %s", pattern, err, folder)
		}
	}
	return files, nil
}

func readPattern(folder fs.FS, pattern string, files map[string]string) error {
	glob, all := strings.CutPrefix(pattern, "all:")
	matches, err := fs.Glob(folder, glob)
	if err != nil || glob == "." || !fs.ValidPath(glob) {
		return errors.New("invalid pattern syntax: it must be a path with forward slashes, and no /, . or .. in front")
	} else if matches == nil {
		return errors.New("no matching files found")
	}
	for _, match := range matches {
		if info, err := fs.Lstat(folder, match); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return fmt.Errorf("cannot embed irregular file %s", match)
		}
		found := false
		err := fs.WalkDir(folder, match, func(name string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			hidden := name != match && !all && strings.ContainsAny(entry.Name()[:1], "._")
			if hidden && entry.IsDir() {
				return fs.SkipDir
			} else if hidden || !entry.Type().IsRegular() {
				return nil
			}
			data, err := fs.ReadFile(folder, name)
			files[name], found = string(data), true
			return err
		})
		if err != nil {
			return err
		} else if !found {
			return fmt.Errorf("cannot embed directory %s: contains no embeddable files", match)
		}
	}
	return nil
}

// embeddedValue returns files as a value that is stored as one of type t is.
func embeddedValue(t types.Type, files map[string]string) (any, error) {
	if types.Unalias(t).String() == "embed.FS" {
		return newFS(files), nil
	}
	name := types.TypeString(t, (&variable{imports: imports{}}).qualify)
	slice, isSlice := t.Underlying().(*types.Slice)
	isBytes := isSlice && types.Identical(slice.Elem().Underlying(), types.Typ[types.Byte])
	if !isBytes && !types.Identical(t.Underlying(), types.Typ[types.String]) {
		return nil, fmt.Errorf("go:embed cannot apply to var of type %s: it must be a string, a []byte or an embed.FS", name)
	} else if len(files) > 1 {
		return nil, fmt.Errorf("invalid go:embed: multiple files for type %s: an embed.FS can hold them", name)
	}
	data := slices.Collect(maps.Values(files))[0]
	if isBytes {
		return slices.Clip([]byte(data)), nil
	}
	return data, nil
}

// newFS does what only the compiler can: package embed has no constructor. It lists
// files and folders, the latter with a final slash, by their folder and then their name.
func newFS(files map[string]string) (made embed.FS) {
	entries := maps.Clone(files)
	for name := range files {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			entries[dir+"/"] = ""
		}
	}
	place := func(name string) []string {
		name = strings.TrimSuffix(name, "/")
		return []string{path.Dir(name), path.Base(name)}
	}
	names := slices.SortedFunc(maps.Keys(entries), func(a, b string) int { return slices.Compare(place(a), place(b)) })

	field := func(of reflect.Value, name string) reflect.Value {
		private := of.FieldByName(name)
		return reflect.NewAt(private.Type(), unsafe.Pointer(private.UnsafeAddr())).Elem()
	}
	pointer := field(reflect.ValueOf(&made).Elem(), "files")
	pointer.Set(reflect.New(pointer.Type().Elem()))
	list := pointer.Elem()
	list.Set(reflect.MakeSlice(list.Type(), len(names), len(names)))
	for i, name := range names {
		field(list.Index(i), "name").SetString(name)
		field(list.Index(i), "data").SetString(entries[name])
	}
	return made
}
