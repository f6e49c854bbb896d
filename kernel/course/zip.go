package course

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
	"time"
	"unicode/utf8"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/loopbook/loopbook/kernel/notebook"
)

// Pack writes the learners' copy to a zip file, in one step.
func (c *Course) Pack(name string) error {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(c.Copy)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()}
		header.SetMode(0o644 | c.Copy[name].Mode)
		file, err := archive.CreateHeader(header)
		if err == nil {
			_, err = file.Write(c.Copy[name].Data)
		}
		if err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	if err := atomic.WriteFile(name, &packed); err != nil {
		return fmt.Errorf("cannot write %s: %w", name, err)
	}
	return os.Chmod(name, 0o644)
}

// readZip looks at every entry before it unpacks any. Package zip holds each to the size that it declares.
func readZip(name string) (Files, error) {
	archive, err := zip.OpenReader(name)
	if errors.Is(err, zip.ErrFormat) {
		return nil, errors.New("it is not a zip file, or only part of one; name a course's folder, or fetch the file again")
	} else if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, err
	}
	defer archive.Close()
	entries, err := wantedEntries(archive.File)
	if err != nil {
		return nil, err
	}
	files := Files{}
	top := topFolder(slices.Collect(maps.Keys(entries)))
	for name, entry := range entries {
		data, err := readAndClose(entry.Open())
		if err != nil {
			return nil, fmt.Errorf("%s cannot be unpacked: %w; make the archive again with `loopbook pack`", name, err)
		}
		files[strings.TrimPrefix(name, top)] = &fstest.MapFile{Data: data, Mode: entry.Mode() & 0o111}
	}
	return files, nil
}

func wantedEntries(all []*zip.File) (map[string]*zip.File, error) {
	const encrypted = 1
	entries := map[string]*zip.File{}
	var taken allowance
	for _, entry := range all {
		written := nameOf(entry)
		name := path.Clean(written)
		parts := strings.Split(name, "/")
		switch {
		case !filepath.IsLocal(name) || path.IsAbs(name) || len(name) > 1 && name[1] == ':':
			return nil, fmt.Errorf("its entry %q would be written outside the course's folder, so it is refused", written)
		case entry.Mode().Type()&^fs.ModeDir != 0:
			return nil, fmt.Errorf("its entry %q is a link or a device, so it is refused", written)
		case entry.Mode().IsDir() || strings.HasSuffix(written, "/") || slices.ContainsFunc(parts, notebook.IsLitter):
			continue
		case entry.Flags&encrypted != 0:
			return nil, errors.New("it has a password; unpack it yourself, and name the folder")
		case entries[name] != nil:
			return nil, fmt.Errorf("it has two entries called %q", name)
		}
		if err := taken.take(entry.UncompressedSize64); err != nil {
			return nil, err
		}
		entries[name] = entry
	}
	for name := range entries {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if entries[dir] != nil {
				return nil, fmt.Errorf("it has both a file and a folder called %q", dir)
			}
		}
	}
	return entries, nil
}

// nameOf reads a name as systems write it. Windows uses backslashes, and the format's
// old code page; macOS parts accents from their letters, and does not say that it uses UTF-8.
func nameOf(entry *zip.File) string {
	const unicodePath, versionAndSum = 0x7075, 5
	name := entry.Name
	for extra := entry.Extra; len(extra) >= 4; {
		end := min(4+int(binary.LittleEndian.Uint16(extra[2:])), len(extra))
		if binary.LittleEndian.Uint16(extra) == unicodePath && end > 4+versionAndSum {
			name = string(extra[4+versionAndSum : end])
		}
		extra = extra[end:]
	}
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // every byte has a meaning
	}
	return norm.NFC.String(strings.ReplaceAll(name, `\`, "/"))
}

// topFolder returns the one folder that holds all of names, with its slash, as when a folder was compressed.
func topFolder(names []string) string {
	if len(names) == 0 {
		return ""
	}
	top, _, _ := strings.Cut(names[0], "/")
	if slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, top+"/") }) {
		return ""
	}
	return top + "/"
}
