package folder

import (
	"path"
	"strings"
)

// IsPython reports whether an exercise's file is Python.
func IsPython(file string) bool { return path.Ext(file) == ".py" }

// CellOf is [Cell] for a file in either language. A Python file's cell is all of
// it but a mistake's feedback, under the line %%python.
func CellOf(file, source string) (string, error) {
	if !IsPython(file) {
		return Cell(source)
	}
	source = strings.ReplaceAll(strings.TrimPrefix(source, "\uFEFF"), "\r\n", "\n")
	return "%%python\n" + strings.TrimSpace(feedbackComment.ReplaceAllString(source, "")), nil
}
