package notebook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/loopbook/loopbook/kernel/worker"
)

// MaxSize is the size in bytes of the largest notebook that Read accepts.
const MaxSize = 256 << 20

// latestMinor is the last version of format 4 whose types of cell are known here.
const latestMinor = 5

// Read loads a Go notebook. Its error is one line, with the cause and the mend.
func Read(path string) (*Notebook, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	n, err := Parse(path, data)
	if err != nil {
		return nil, err
	}
	if language, certain := n.foreignLanguage(); certain {
		return nil, n.notGo(language)
	}
	return n, nil
}

// Parse reads a notebook in any language. The path is for messages.
func Parse(path string, data []byte) (*Notebook, error) {
	n := &Notebook{Path: path, saved: data}
	if err := n.parse(data); err != nil {
		return nil, fmt.Errorf("%s is not a notebook: %w", path, err)
	}
	return n, nil
}

// All returns the Go notebooks among files, in order of name.
func All(files fs.FS) (all []*Notebook, err error) {
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !Is(name) {
			return err
		}
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		n, err := Parse(name, data)
		if err == nil && n.IsGo() {
			all = append(all, n)
		}
		return err
	})
	return all, err
}

// Is reports whether name is that of a notebook.
func Is(name string) bool { return strings.EqualFold(filepath.Ext(name), ".ipynb") }

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist; check the name, or write the course with `loopbook init DIR`", path)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name an .ipynb file", path)
	}
	data, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	if len(data) > MaxSize {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB; clear its outputs", path, MaxSize>>20)
	}
	return data, err
}

func (n *Notebook) parse(data []byte) error {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) {
		return errors.New("it is not UTF-8 text; save it again from Jupyter, or as UTF-8")
	}
	if n.root, err = decodeObject(data); err != nil {
		return fmt.Errorf("%w; give an .ipynb file as Jupyter saves it", err)
	}
	if format, ok := n.root["nbformat"].(json.Number); ok && format != "4" {
		return fmt.Errorf("its format is %s, not 4; convert it with `jupyter nbconvert --to notebook`", format)
	}
	cells, ok := n.root["cells"].([]any)
	if !ok {
		return errors.New(`it has no list of "cells"; give an .ipynb file as Jupyter saves it`)
	}
	number, _ := n.root["nbformat_minor"].(json.Number)
	minor, _ := number.Int64() // 0 if there is none
	for i, item := range cells {
		fields, _ := item.(object)
		if err := cell(fields).check(minor); err != nil {
			return fmt.Errorf("cell %d %w; mend the file, or restore it from .ipynb_checkpoints", i+1, err)
		}
		n.cells = append(n.cells, fields)
	}
	return nil
}

// check accepts a cell of any type from a later minor version, as nbformat does.
func (c cell) check(minor int64) error {
	kind, hasType := c["cell_type"].(string)
	_, hasSource := worker.JoinLines(c["source"])
	switch {
	case hasType && !c.hasKnownType() && minor > latestMinor:
	case hasType && !c.hasKnownType():
		return fmt.Errorf("has the type %.40q, not code, markdown or raw", kind)
	case !hasType || !hasSource:
		return errors.New(`lacks a "cell_type" or a "source" of text`)
	}
	return nil
}

// decodeObject keeps numbers as they were spelled.
func decodeObject(data []byte) (object, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("it is empty")
	}
	var syntax *json.SyntaxError
	if err := json.Unmarshal(data, new(json.RawMessage)); errors.As(err, &syntax) {
		return nil, fmt.Errorf("line %d is not JSON (%w)", 1+bytes.Count(data[:syntax.Offset-1], []byte("\n")), err)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var root object
	if decoder.Decode(&root) != nil {
		return nil, errors.New("it is not a JSON object")
	}
	return root, nil
}

// encode lays the notebook out as Jupyter would.
func (n *Notebook) encode() ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetIndent("", " ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(n.root)
	return buffer.Bytes(), err
}

// save replaces the file in one step. It refuses if someone else has changed the
// file since it was read.
func (n *Notebook) save() error {
	data, err := n.encode()
	if err != nil {
		return fmt.Errorf("cannot save %s: %w", n.Path, err)
	}
	if current, err := readFile(n.Path); err != nil || !bytes.Equal(current, n.saved) {
		return fmt.Errorf("%s changed while it ran, and is left as it is now; close it in Jupyter and run again", n.Path)
	}
	if bytes.Equal(data, n.saved) {
		return nil
	}
	target, err := filepath.EvalSymlinks(n.Path)
	if err == nil {
		err = atomic.WriteFile(target, bytes.NewReader(data))
	}
	if err != nil {
		return fmt.Errorf("cannot save %s: %w", n.Path, err)
	}
	n.saved = data
	return nil
}

// IsLitter reports whether a file or folder of this name is hidden, or is left by a system or an editor.
func IsLitter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") ||
		slices.Contains([]string{"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}, strings.ToLower(name))
}

// find returns paths with each folder replaced by the notebooks under it, in
// order of name. It leaves out hidden files, such as Jupyter's checkpoints.
func find(paths []string) ([]string, error) {
	var found []string
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			found = append(found, path) // Read will say what is wrong with it
			continue
		}
		before := len(found)
		err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
			hidden := name != "." && IsLitter(filepath.Base(name))
			switch {
			case hidden && entry.IsDir():
				return fs.SkipDir
			case err != nil, !hidden && !entry.IsDir() && Is(name):
				found = append(found, filepath.Join(path, name))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		if len(found) == before {
			return nil, fmt.Errorf("%s holds no .ipynb file; name a notebook, or a folder of them", path)
		}
	}
	return found, nil
}
