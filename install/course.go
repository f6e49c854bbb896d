package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/loopbook/loopbook/kernel/notebook"
)

// WriteCourse copies the notebooks of course into dir, without their outputs,
// which would make a cell look as if it had run and give predictions away. It
// never overwrites: the paths of files that were already there are returned as kept.
func WriteCourse(dir string, course fs.FS) (written, kept []string, err error) {
	names, err := fs.Glob(course, "*.ipynb")
	if err != nil {
		return nil, nil, err
	}
	for _, name := range names {
		data, err := fs.ReadFile(course, name)
		if err != nil {
			return written, kept, err
		}
		path := filepath.Join(dir, name)
		switch err := createFile(path, notebook.WithoutOutputs(data)); {
		case err == nil:
			written = append(written, path)
		case errors.Is(err, fs.ErrExist) && exists(path):
			kept = append(kept, path)
		default:
			return written, kept, fmt.Errorf("cannot write the course: %w; name a folder that you may write to", err)
		}
	}
	return written, kept, nil
}

// createFile leaves no partial file, which the next run would take for a learner's.
func createFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}
