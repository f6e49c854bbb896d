// Generate writes the files of package tables. It runs in kernel/packages and
// does not import them, so it also works when they no longer compile.
//
// Given own, it writes Loopbook's own packages; given names such as loop
// or toy, only those; given std, the standard library for every target; given
// libraries, the source of the modules that are built in.
package main

import (
	"fmt"
	"log"
	"os"
	"path"
	"slices"
)

const (
	module    = "github.com/loopbook/loopbook/"
	outputDir = "internal/tables"
)

var ownPackages = []string{
	"loop", "loop/toy", "loop/durable", "loop/explore", "tutorial", "tutorial/display", "tutorial/trial", "tutorial/sched", "kernel/packages/shim/native",
}

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal("generate: ", err)
	}
}

func run(names []string) error {
	if slices.Equal(names, []string{"std"}) {
		return writeStd()
	}
	if slices.Equal(names, []string{"libraries"}) {
		return writeLibraries()
	}
	if slices.Equal(names, []string{"own"}) {
		return writeOwn(ownPackages)
	}
	dirs := slices.DeleteFunc(slices.Clone(ownPackages), func(dir string) bool {
		return !slices.Contains(names, path.Base(dir))
	})
	if len(dirs) == 0 || len(dirs) < len(names) {
		return fmt.Errorf("give std, libraries, own, or the last elements of %v", ownPackages)
	}
	return writeOwn(dirs)
}
