package export

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Write puts the files in dir. If one would replace something else, it writes none.
func (f Files) Write(dir string) error {
	var missing []string
	for _, name := range slices.Sorted(maps.Keys(f)) {
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); err != nil {
			missing = append(missing, name)
		} else if old, err := os.ReadFile(path); err != nil || !bytes.Equal(old, f[name]) {
			return fmt.Errorf("%s is there already, and differs, so nothing was written; choose another folder, or remove that file", path)
		}
	}
	for _, name := range missing {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, f[name], 0o666); err != nil {
			return err
		}
	}
	return nil
}
