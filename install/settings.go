package install

import (
	_ "embed" // for the settings
	"encoding/json"
	"strings"
)

var (
	// labSettings suit JupyterLab to Go, and to a room with no network.
	//go:embed settings/lab.json
	labSettings []byte
	// slideSettings make Shift+Enter run a cell without leaving its slide.
	//go:embed settings/slides.json
	slideSettings []byte
	//go:embed settings/slides.css
	slideStyle string
)

// settings returns ours, by the ID of the JupyterLab plugin that reads them.
func settings() (map[string]map[string]any, error) {
	var plugins map[string]map[string]any
	for _, file := range [][]byte{labSettings, slideSettings} {
		if err := json.Unmarshal(file, &plugins); err != nil {
			return nil, err
		}
	}
	// RISE reads a style sheet only from the notebook's folder, which is the
	// user's. Its overlay is HTML, so ours travels there.
	plugins["jupyterlab-rise:plugin"]["overlay"] = "<style>" + slideStyle + "</style>"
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
	return writeFiles(string(dir), map[string][]byte{"lab/settings/overrides.d/loopbook.json": data})
}

// writeSlideSettings fills a folder of user settings, which any Jupyter can be given.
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
	return writeFiles(dir, files)
}
