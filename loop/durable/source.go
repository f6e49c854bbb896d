package durable

import "embed"

// TypedSource holds the source of the package's generic declarations. They use
// only its exported API, so an interpreter can instantiate them for its own types.
//
//go:embed typed.go
var TypedSource embed.FS
