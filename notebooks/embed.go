// Package notebooks holds the course.
package notebooks

import "embed"

// Course has the notebooks at its root. Their names sort in reading order.
//
//go:embed *.ipynb
var Course embed.FS
