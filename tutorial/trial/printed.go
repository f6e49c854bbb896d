package trial

import (
	"sync"

	"github.com/loopbook/loopbook/internal/stdout"
)

// maxPrinted is how many bytes of an answer's output are kept.
const maxPrinted = 1 << 20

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
