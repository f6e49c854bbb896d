package tutorial

import (
	"embed"
	_ "unsafe" // for go:linkname
)

// source is what the kernel's package export copies into a notebook's program.
// The linker drops it from any other binary.
//
//go:linkname source
//go:embed *
var source embed.FS //nolint:unused // export names it to the linker
