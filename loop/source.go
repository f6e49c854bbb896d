package loop

import "embed"

// TypedSource holds the source of the package's generic declarations. They use
// only its exported API, so an interpreter can instantiate them for its own types.
//
//go:embed typed.go typed_future.go typed_queue.go
var TypedSource embed.FS
