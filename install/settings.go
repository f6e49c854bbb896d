package install

import (
	"embed"
	"encoding/json"
	"io/fs"
	"strings"
)

var (
	// labSettings suit JupyterLab to Go, and to a room with no network.
	//go:embed settings/lab.json
	labSettings []byte
	// slideSettings make Shift+Enter run a cell without leaving its slide.
	//go:embed settings/slides.json
	slideSettings []byte
	// slideExtension is a JupyterLab extension, under the folder where a data folder has it.
	//go:embed labextensions
	slideExtension embed.FS
)

// settings returns ours, by the ID of the JupyterLab plugin that reads them.
func settings() (map[string]map[string]any, error) {
	var plugins map[string]map[string]any
	for _, file := range [][]byte{labSettings, slideSettings} {
		if err := json.Unmarshal(file, &plugins); err != nil {
			return nil, err
		}
	}
	return plugins, nil
}

// writeLabDefaults makes our settings the defaults of the private Jupyter.
func writeLabDefaults(dir DataDir) error {
	plugins, err := settings()
	if err != nil {
		return err
	}
	data, err := json.Marshal(plugins)
	if err != nil {
		return err
	}
	return writeWithExtension(string(dir), map[string][]byte{"lab/settings/overrides.d/loopbook.json": data})
}

// writeSlideSettings fills a folder that any Jupyter can be given, both for its
// user settings and as a data folder.
func writeSlideSettings(dir string) error {
	plugins, err := settings()
	if err != nil {
		return err
	}
	files := map[string][]byte{}
	for id, values := range plugins {
		name := strings.Replace(id, ":", "/", 1) + ".jupyterlab-settings"
		if files[name], err = json.Marshal(values); err != nil {
			return err
		}
	}
	return writeWithExtension(dir, files)
}

func writeWithExtension(dir string, files map[string][]byte) error {
	err := fs.WalkDir(slideExtension, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = slideExtension.ReadFile(name)
		}
		return err
	})
	if err != nil {
		return err
	}
	return writeFiles(dir, files)
}
