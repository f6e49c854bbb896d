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
	"strings"
	"unicode/utf8"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the size in bytes of the largest notebook that Read accepts.
const MaxSize = 256 << 20

// Read loads a Go notebook. Its error is one line, with the cause and the mend.
func Read(path string) (*Notebook, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	n := &Notebook{Path: path, saved: data}
	if err := n.parse(data); err != nil {
		return nil, fmt.Errorf("%s is not a notebook: %w", path, err)
	}
	// The language_info of a notebook that never ran is only its editor's guess.
	if language, _ := lookup(n.root, "metadata", "kernelspec", "language").(string); language != "" && !strings.EqualFold(language, "go") {
		return nil, fmt.Errorf("%s is a %q notebook; if its cells are Go, choose the kernel Go (Loopbook) in Jupyter and save it", path, language)
	}
	return n, nil
}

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
	for i, item := range cells {
		fields, _ := item.(object)
		_, hasType := fields["cell_type"].(string)
		if _, hasSource := joinLines(fields["source"]); !hasType || !hasSource {
			return fmt.Errorf(`cell %d lacks a "cell_type" or a "source" of text; mend the file, or restore it from .ipynb_checkpoints`, i+1)
		}
		n.cells = append(n.cells, fields)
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

// save replaces the file in one step, laid out as Jupyter would. It refuses if
// someone else has changed the file since it was read.
func (n *Notebook) save() error {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetIndent("", " ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(n.root); err != nil {
		return fmt.Errorf("cannot save %s: %w", n.Path, err)
	}
	if current, err := readFile(n.Path); err != nil || !bytes.Equal(current, n.saved) {
		return fmt.Errorf("%s changed while it ran, and is left as it is now; close it in Jupyter and run again", n.Path)
	}
	data := buffer.Bytes()
	if bytes.Equal(data, n.saved) {
		return nil
	}
	target, err := filepath.EvalSymlinks(n.Path)
	if err == nil {
		err = atomic.WriteFile(target, &buffer)
	}
	if err != nil {
		return fmt.Errorf("cannot save %s: %w", n.Path, err)
	}
	n.saved = data
	return nil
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
			hidden := name != "." && strings.HasPrefix(filepath.Base(name), ".")
			switch {
			case hidden && entry.IsDir():
				return fs.SkipDir
			case err != nil, !hidden && !entry.IsDir() && strings.EqualFold(filepath.Ext(name), ".ipynb"):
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
