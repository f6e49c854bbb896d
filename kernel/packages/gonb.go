package packages

import (
	"embed"
	"io/fs" // for the stand-in
	"strings"
)

// gonbui is gonb's package for rich output. It talks to gonb's kernel, so cells get one of ours in its place.
const gonbui = "github.com/janpfeifer/gonb/gonbui"

//go:embed gonbui/gonbui.go
var gonbFiles embed.FS

// StandIn returns the module of the package at path, and our files for it, or else nil.
func StandIn(path string) (module string, files fs.FS) {
	if path != gonbui {
		return "", nil
	}
	return strings.TrimSuffix(gonbui, "/gonbui"), gonbFiles
}

func importGonbui() (*Library, error) {
	gonbuiSource, _ := gonbFiles.ReadFile("gonbui/gonbui.go") // it is embedded
	return addLibrary(Listing{Path: gonbui, Files: []string{"gonbui.go"}, GoVersion: "1.26", Version: "stand-in"}, [][]byte{gonbuiSource}, 0)
}

// NeedsGonb reports whether the package at path, such as gonb's widgets, works only in gonb's kernel.
func NeedsGonb(path string) bool { return strings.HasPrefix(path, gonbui+"/") }
