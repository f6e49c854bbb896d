// Package omitted says which standard packages a cell cannot import, and why.
package omitted

import "strings"

// Reason returns why the package is left out, or "" if it is not.
func Reason(path string) string {
	switch path {
	case "plugin", "runtime/cgo", "runtime/race":
		return "it needs cgo"
	case "expvar", "net/http/pprof":
		return "it would add its handlers to every notebook's HTTP server"
	case "testing/quick":
		return "it would add its flag to every notebook's command line"
	}
	return ""
}

// Internal reports whether Go hides the package from other people's code.
func Internal(path string) bool {
	return strings.Contains("/"+path+"/", "/internal/")
}
