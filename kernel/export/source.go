package export

import (
	"embed"
	"io/fs"
	_ "unsafe" // for go:linkname

	"github.com/loopbook/loopbook/internal"
	_ "github.com/loopbook/loopbook/tutorial" // and so loop
)

// Each tree embeds itself, so that no copy can go stale. The libraries do not export theirs.
var (
	//go:linkname loopSource github.com/loopbook/loopbook/loop.source
	loopSource embed.FS
	//go:linkname tutorialSource github.com/loopbook/loopbook/tutorial.source
	tutorialSource embed.FS
)

// ourTrees are Loopbook's top-level folders that a program may import from.
func ourTrees() map[string]fs.FS {
	return map[string]fs.FS{"loop": loopSource, "tutorial": tutorialSource, "internal": internal.Source}
}

// What those packages need of other modules, such as SQLite, which is too large to carry as source.
//
//go:generate go run ./internal/generate
var (
	//go:embed required.mod
	requiredMod []byte
	//go:embed required.sum
	requiredSum []byte
)
