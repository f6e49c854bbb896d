package tutorial

import (
	"sync"
	"time"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/internal/stdout"
)

// maxPrinted is how many bytes of an answer's output are kept.
const maxPrinted = 1 << 20

// contain runs f for at most d, and says why it did not return. Only a host can
// stop f: in a plain program it is left running.
func contain(d time.Duration, f func()) error { return host.Limits.Limit(d, f) }

// overhear keeps stdout off the screen until restore is called. Until then,
// printed returns all that has been written to it.
func overhear() (printed func() string, restore func(), err error) {
	kept := new(printedText)
	tap, err := stdout.Open(kept, true)
	if err != nil {
		return nil, nil, err
	}
	return func() string {
		tap.Flush()
		return kept.String()
	}, tap.Close, nil
}

// printedText keeps the first maxPrinted bytes that are written to it.
type printedText struct {
	mu   sync.Mutex
	text []byte
}

func (p *printedText) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.text = append(p.text, b[:min(len(b), maxPrinted-len(p.text))]...)
	return len(b), nil
}

func (p *printedText) String() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.text)
}
