// Package tables holds the generated symbols and type data of what a cell can
// import. All of it is static data, so it costs nothing until it is read.
package tables

import (
	"archive/zip"
	"embed"
	"errors"
	"io/fs"
	"strings"
	"sync"
)

// Libraries is a generated zip archive of the modules that are built in as source.
//
//go:embed data/libraries.zip
var Libraries string

// A Package lists what the binary holds of one package. Both lists are sorted.
type Package struct {
	Path   string
	Values []Symbol // functions, and pointers to variables
	Types  []Symbol // nil pointers to named types

	// The rest is set for Loopbook's own packages only.
	Data  *string   // what TypeData returns
	Docs  *string   // doc comments, as a JSON object
	Typed *embed.FS // the source of its generic declarations
}

// A Symbol is an exported name.
type Symbol struct {
	Name  string
	Value any
}

// All returns every package, by import path.
var All = sync.OnceValue(func() map[string]*Package {
	all := map[string]*Package{}
	for _, group := range [][]Package{std, stdOfTarget, loopTable, toyTable, durableTable, exploreTable, tutorialTable, displayTable, trialTable, schedTable, nativeTable} {
		for i := range group {
			all[group[i].Path] = &group[i]
		}
	}
	return all
})

// TypeData returns the package's export data, and the paths of the packages
// whose types it mentions.
func (p *Package) TypeData() (data string, needs []string, err error) {
	if p.Data != nil {
		data = *p.Data
	} else if data, err = readStd(p.Path + ".types"); err != nil {
		return "", nil, err
	}
	header, data, _ := strings.Cut(data, "\n")
	return data, strings.Fields(header), nil
}

// Constants and struct fields differ between systems, so each target has an
// archive of its own beside the one that all share.
var (
	sharedArchive = sync.OnceValues(func() (*zip.Reader, error) { return openArchive(stdData) })
	targetArchive = sync.OnceValues(func() (*zip.Reader, error) { return openArchive(stdOfTargetData) })
)

func openArchive(data string) (*zip.Reader, error) {
	return zip.NewReader(strings.NewReader(data), int64(len(data)))
}

func readStd(name string) (string, error) {
	for _, open := range []func() (*zip.Reader, error){sharedArchive, targetArchive} {
		archive, err := open()
		if err != nil {
			return "", err
		}
		if data, err := fs.ReadFile(archive, name); !errors.Is(err, fs.ErrNotExist) {
			return string(data), err
		}
	}
	return "", fs.ErrNotExist
}
