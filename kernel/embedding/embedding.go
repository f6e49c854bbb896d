// Package embedding does for //go:embed what the go command and the compiler do,
// for cells and for the packages that they import.
package embedding

import (
	"embed"
	"errors"
	"fmt"
	"go/ast"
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
)

// Directive begins the comment that gives a variable files.
const Directive = "//go:embed"

// CutDirective returns what follows the directive, if comment is one.
func CutDirective(comment string) (rest string, found bool) {
	rest, found = strings.CutPrefix(comment, Directive)
	return rest, found && (rest == "" || unicode.IsSpace(rune(rest[0])))
}

// ErrMisplaced is the error of a directive that has no variable.
var ErrMisplaced = errors.New("misplaced go:embed directive: the next line must declare a variable with var")

// Check says why the declaration cannot be given files, or returns nil.
func Check(spec *ast.ValueSpec) error {
	switch {
	case spec == nil:
		return ErrMisplaced
	case len(spec.Names) > 1:
		return errors.New("go:embed cannot apply to multiple vars")
	case spec.Values != nil:
		return errors.New("go:embed cannot apply to var with initializer")
	}
	return nil
}

// Patterns divides a directive's text at spaces that are not in quotes.
func Patterns(text string) (patterns []string, err error) {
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

// Read returns the contents of the files in folder that patterns match, by name.
func Read(folder string, patterns []string) (map[string]string, error) {
	files := map[string]string{}
	for _, pattern := range patterns {
		if err := readPattern(os.DirFS(folder), pattern, files); err != nil {
			return nil, fmt.Errorf("pattern %s: %w", pattern, err)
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

// Value returns files as a value that is stored as one of type t is.
func Value(t types.Type, files map[string]string) (any, error) {
	if types.Unalias(t).String() == "embed.FS" {
		return newFS(files), nil
	}
	name := types.TypeString(t, func(pkg *types.Package) string {
		if pkg.Path() == "main" {
			return ""
		}
		return pkg.Name()
	})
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
