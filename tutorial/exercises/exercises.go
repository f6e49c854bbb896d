// Package exercises holds the course's exercises, a folder each, in the form
// that package folder describes.
package exercises

import "embed"

//go:generate go run ../internal/generate ../../notebooks

// Folders has a folder for each exercise, named by its ID.
//
//go:embed */*
var Folders embed.FS

// An Entry places an exercise in the course.
type Entry struct {
	Notebook string // its file's name, without .ipynb
	ID       string
	Check    any // func Check of its check.go, if it has one
}
