package course

import (
	"archive/zip"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const lesson = `{"cells": [{"cell_type": "code", "source": "6*7", "execution_count": 1, "outputs": [{"text": "42"}]},
	{"cell_type": "markdown", "source": "<b>"}], "metadata": {"ratio": 1.0, "widgets": {"state": 42}}}`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheLearnersCopyHasNotRun(t *testing.T) {
	c, err := Embedded(Files{"a.ipynb": {Data: []byte(lesson)}})
	must(t, err)
	const want = `{"cells":[{"cell_type":"code","execution_count":null,"outputs":[],"source":"6*7"},` +
		`{"cell_type":"markdown","source":"<b>"}],"metadata":{"ratio":1.0}}`
	if got := c.Copy["a.ipynb"].Data; strings.Join(strings.Fields(string(got)), "") != want {
		t.Errorf("got %s", got)
	}
}

func TestACopyOfTheCopyIsTheSame(t *testing.T) {
	tree, err := fs.Sub(template, "template")
	must(t, err)
	first, err := Embedded(tree)
	must(t, err)
	second, err := Embedded(first.Copy)
	must(t, err)
	if name := first.First(); string(first.Copy[name].Data) != string(second.Copy[name].Data) {
		t.Errorf("it became\n%s", second.Copy[name].Data)
	}
}

func TestWriteKeepsWhatIsThere(t *testing.T) {
	dir := t.TempDir()
	mine, link, fresh := filepath.Join(dir, "a"), filepath.Join(dir, "b"), filepath.Join(dir, "c", "d")
	must(t, os.WriteFile(mine, []byte("my work"), 0o644))
	if err := os.Symlink(filepath.Join(dir, "unmounted"), link); err != nil {
		t.Skip(err)
	}
	data := []byte("lesson")
	written, kept, err := Write(dir, Files{"a": {Data: data}, "b": {Data: data}, "c/d": {Data: data}})
	if err != nil || !slices.Equal(written, []string{fresh}) || !slices.Equal(kept, []string{mine, link}) {
		t.Fatalf("wrote %v, kept %v, error %v", written, kept, err)
	}
	for path, want := range map[string]string{mine: "my work", fresh: "lesson", link: ""} {
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("%s holds %q, want %q", path, got, want)
		}
	}
}

func TestALinkOutOfTheFolderIsRefused(t *testing.T) {
	outside, dir := filepath.Join(t.TempDir(), "private"), t.TempDir()
	must(t, os.WriteFile(outside, nil, 0o644))
	if err := os.Symlink(outside, filepath.Join(dir, "data")); err != nil {
		t.Skip(err)
	}
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "data is neither a file nor") {
		t.Errorf("got %v", err)
	}
}

// zipOf writes an archive in which every file holds the lesson, whatever size its header claims.
func zipOf(t *testing.T, headers ...zip.FileHeader) string {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "course.zip"))
	must(t, err)
	archive := zip.NewWriter(file)
	for _, header := range headers {
		create := archive.CreateHeader
		if header.UncompressedSize64 > 0 {
			create, header.CompressedSize64 = archive.CreateRaw, uint64(len(lesson))
		}
		entry, err := create(&header)
		if err == nil && !strings.HasSuffix(header.Name, "/") {
			_, err = entry.Write([]byte(lesson))
		}
		must(t, err)
	}
	must(t, archive.Close())
	must(t, file.Close())
	return file.Name()
}

func named(names ...string) (headers []zip.FileHeader) {
	for _, name := range names {
		headers = append(headers, zip.FileHeader{Name: name, NonUTF8: true})
	}
	return headers
}

func TestZipsAsSystemsMakeThem(t *testing.T) {
	const unicodeName = "data/café.csv"
	for system, headers := range map[string][]zip.FileHeader{
		"Finder":     named("c/", "c/a.ipynb", "c/.DS_Store", "c/data/cafe\u0301.csv", "__MACOSX/c/._a.ipynb"),
		"Explorer":   named("c/a.ipynb", "c/Thumbs.db", "c/desktop.ini", "c/data/caf\x82.csv"),
		"PowerShell": named(`c\a.ipynb`, `c\data\`, `c\data\café.csv`, `c\.ipynb_checkpoints\a-checkpoint.ipynb`),
		"bsdtar":     named("./", "./a.ipynb", "./data/café.csv"),
		"WinRAR": append(named("a.ipynb"), zip.FileHeader{
			Name: "data/caf_.csv", Extra: append([]byte{0x75, 0x70, byte(5 + len(unicodeName)), 0, 1, 0, 0, 0, 0}, unicodeName...),
		}),
	} {
		c, err := Open(zipOf(t, headers...))
		must(t, err)
		if got := slices.Sorted(maps.Keys(c.Copy)); !slices.Equal(got, []string{"a.ipynb", unicodeName}) {
			t.Errorf("%s: got %q", system, got)
		}
	}
}

func TestBadZipsAreRefused(t *testing.T) {
	link := zip.FileHeader{Name: "link"}
	link.SetMode(fs.ModeSymlink)
	for _, test := range []struct {
		header zip.FileHeader
		want   string
	}{
		{zip.FileHeader{Name: "../b"}, "outside"},
		{zip.FileHeader{Name: `c\..\..\b`}, "outside"},
		{zip.FileHeader{Name: "/b"}, "outside"},
		{zip.FileHeader{Name: `C:\b`}, "outside"},
		{link, "is a link"},
		{zip.FileHeader{Name: "a.ipynb"}, "two entries"},
		{zip.FileHeader{Name: "a.ipynb/b"}, "a file and a folder"},
		{zip.FileHeader{Name: "b", Flags: 1}, "password"},
		{zip.FileHeader{Name: "b", UncompressedSize64: MaxSize}, "512 MiB"},
		{zip.FileHeader{Name: "b", UncompressedSize64: 1}, "cannot be unpacked"},
	} {
		if _, err := Open(zipOf(t, zip.FileHeader{Name: "a.ipynb"}, test.header)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.header.Name, err, test.want)
		}
	}
}
