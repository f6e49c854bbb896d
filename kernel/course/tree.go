package course

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing/fstest"

	"github.com/loopbook/loopbook/kernel/notebook"
)

// An allowance counts a course's files against the limits.
type allowance struct{ files, bytes uint64 }

func (a *allowance) take(size uint64) error {
	if a.files++; a.files > MaxFiles {
		return fmt.Errorf("it has more than %d files, which is the limit of a course", MaxFiles)
	}
	if size > MaxSize-a.bytes {
		return fmt.Errorf("its files hold more than %d MiB, which is the limit of a course", MaxSize>>20)
	}
	a.bytes += size
	return nil
}

// readFolder follows a link only to a file in dir, so that nothing else is handed out unawares.
func readFolder(dir string, except []string) (Files, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	var left []fs.FileInfo
	for _, name := range except {
		if info, err := os.Stat(name); err == nil {
			left = append(left, info)
		}
	}
	return readTree(root.FS(), func(name string) bool {
		info, err := root.Stat(name)
		return err == nil && slices.ContainsFunc(left, func(other fs.FileInfo) bool { return os.SameFile(info, other) })
	})
}

func readTree(tree fs.FS, leaveOut func(name string) bool) (Files, error) {
	files := Files{}
	var taken allowance
	return files, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		unwanted := notebook.IsLitter(entry.Name()) || leaveOut(name)
		if unwanted && entry.IsDir() {
			return fs.SkipDir
		} else if unwanted || entry.IsDir() {
			return nil
		}
		info, err := fs.Stat(tree, name)
		if err != nil || !info.Mode().IsRegular() {
			return fmt.Errorf("%s is neither a file nor a link to a file of the course; put a copy in its place", name)
		}
		if err := taken.take(uint64(info.Size())); err != nil {
			return err
		}
		data, err := fs.ReadFile(tree, name)
		files[name] = &fstest.MapFile{Data: data, Mode: info.Mode() & 0o111}
		return err
	})
}

// Write copies files into dir. It never overwrites: the paths of the files that
// were already there are returned as kept.
func Write(dir string, files Files) (written, kept []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, name)
		err := notebook.Create(path, files[name].Data, files[name].Mode)
		if err == nil {
			written = append(written, path)
		} else if _, absent := os.Lstat(path); absent == nil && errors.Is(err, fs.ErrExist) {
			kept = append(kept, path)
		} else {
			return written, kept, fmt.Errorf("cannot write the course: %w; name a folder that you may write to", err)
		}
	}
	return written, kept, nil
}

func readAndClose(file io.ReadCloser, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}
