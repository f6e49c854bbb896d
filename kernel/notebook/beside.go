package notebook

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// These bound the copy of a notebook's folder that grading makes.
const (
	maxBesideFiles = 10_000
	maxBesideBytes = 512 << 20
)

var errTooMuchBeside = errors.New("its folder holds more than 10,000 files or 512 MiB, so its cells find only some of them")

// copyBeside copies the files of the folder from, and then its subfolders but for
// those called except. It leaves out notebooks and litter, and overwrites nothing.
func copyBeside(from, to, except string) error {
	files, bytes := 0, int64(0)
	var tooMuch error
	for queue := []string{"."}; len(queue) > 0; queue = queue[1:] {
		entries, _ := os.ReadDir(filepath.Join(from, queue[0])) // what cannot be read, no cell could read
		for _, entry := range entries {
			name := filepath.Join(queue[0], entry.Name())
			if files++; files > maxBesideFiles {
				return errTooMuchBeside
			}
			switch info, err := os.Stat(filepath.Join(from, name)); {
			case err != nil || IsLitter(entry.Name()) || Is(name) || name == except:
			case info.IsDir():
				queue = append(queue, name)
			case !info.Mode().IsRegular():
			case bytes+info.Size() > maxBesideBytes:
				tooMuch = errTooMuchBeside
			default:
				bytes += info.Size()
				if data, err := os.ReadFile(filepath.Join(from, name)); err == nil {
					_ = Create(filepath.Join(to, name), data, info.Mode()) // the course's file stands
				}
			}
		}
	}
	return tooMuch
}

// Create writes a new file, with its folders. It is executable if mode is. It leaves
// no partial file, which a later run would take for a learner's.
func Create(path string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644|mode&0o111)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}
