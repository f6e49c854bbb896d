// Package machine holds all that Loopbook knows of the insides of Go's runtime
// and of yaegi. No other package mirrors a private struct or links to a private name.
//
// What differs between releases of Go is in go126.go and go127.go, and a later
// release does not compile (untested.go). [Check] tries each assumption on the
// running program.
package machine
