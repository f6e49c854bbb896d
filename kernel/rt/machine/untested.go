//go:build go1.28

package machine

// Wrong layouts would compile, and crash in a learner's cell. The compiler quotes this text.
const _ int = "Loopbook is tested with Go 1.26 and 1.27 only. Set GOTOOLCHAIN=go1.27.3 and run your command again, as in: GOTOOLCHAIN=go1.27.3 go install ./cmd/loopbook"
