// Package internal holds the source of the packages below it.
package internal

import "embed"

// Source is what the kernel's package export copies into a notebook's program.
//
//go:embed *
var Source embed.FS
