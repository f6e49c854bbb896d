package packages

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"strings"
	"sync"

	"github.com/loopbook/loopbook/kernel/packages/internal/tables"
)

// BuiltInSource has the files and licences of the libraries that need no Go toolchain.
var BuiltInSource = sync.OnceValue(func() fs.FS {
	archive, _ := zip.NewReader(strings.NewReader(tables.Libraries), int64(len(tables.Libraries))) // the generator wrote it
	return archive
})

// BuiltIn lists, by path, the libraries whose source is in the binary.
var BuiltIn = sync.OnceValue(func() (listings map[string]Listing) {
	index, _ := fs.ReadFile(BuiltInSource(), "index.json")
	_ = json.Unmarshal(index, &listings) // the generator wrote it
	return listings
})

// importLibrary returns nil if there is no library at path.
func importLibrary(path string) (*Library, error) {
	if path == gonbui && libraries[path] == nil {
		return importGonbui()
	}
	listing, isBuiltIn := BuiltIn()[path]
	if libraries[path] != nil || !isBuiltIn {
		return libraries[path], nil
	}
	texts, err := listing.read(func(name string) ([]byte, error) { return fs.ReadFile(BuiltInSource(), name) })
	if err != nil {
		return nil, err
	}
	return addLibrary(listing, texts, 0)
}
