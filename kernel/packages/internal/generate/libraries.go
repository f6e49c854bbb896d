package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	// These keep their modules in go.mod.
	_ "github.com/google/uuid"
	_ "golang.org/x/sync/errgroup"
	_ "golang.org/x/time/rate"
)

var builtInLibraries = []string{
	"github.com/google/uuid", "golang.org/x/sync/errgroup", "golang.org/x/sync/semaphore", "golang.org/x/sync/singleflight", "golang.org/x/time/rate",
}

// writeLibraries archives their source and licences, from the modules in go.mod,
// with an index of packages.Listing by path.
func writeLibraries() error {
	list := exec.Command("go", append([]string{"list", "-json"}, builtInLibraries...)...)
	list.Stderr = os.Stderr
	listed, err := list.Output()
	if err != nil {
		return fmt.Errorf("go list: %w", err)
	}
	index, files := map[string]any{}, map[string][]byte{}
	for decoder := json.NewDecoder(bytes.NewReader(listed)); decoder.More(); {
		var p struct {
			ImportPath, Dir string
			GoFiles         []string
			Module          struct{ Path, Version, GoVersion, Dir string }
		}
		if err := decoder.Decode(&p); err != nil {
			return err
		}
		index[p.ImportPath] = map[string]any{
			"Path": p.ImportPath, "Dir": p.ImportPath, "Files": p.GoFiles, "GoVersion": p.Module.GoVersion, "Module": p.Module.Path, "Version": p.Module.Version,
		}
		sources := map[string]string{p.Module.Path + "/LICENSE": filepath.Join(p.Module.Dir, "LICENSE")}
		for _, name := range p.GoFiles {
			sources[p.ImportPath+"/"+name] = filepath.Join(p.Dir, name)
		}
		for name, source := range sources {
			if files[name], err = os.ReadFile(source); err != nil {
				return err
			}
		}
	}
	if files["index.json"], err = json.Marshal(index); err != nil {
		return err
	}
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		w, err := archive.Create(name)
		if err != nil {
			return err
		}
		if _, err := w.Write(files[name]); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(outputDir, "data", "libraries.zip"), data.Bytes(), 0o644)
}
