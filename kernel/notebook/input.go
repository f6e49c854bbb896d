package notebook

import (
	"bufio"
	"io"
	"strings"
	"sync"
)

// A lineReader answers prompts from a stream. It reads nothing until a cell
// asks, and a line that arrives after Stop is kept for the next prompt.
type lineReader struct {
	source io.Reader

	start sync.Once
	lines chan string
}

func (r *lineReader) readLine(cancel <-chan struct{}) (string, error) {
	if r.source == nil {
		return "", io.EOF
	}
	r.start.Do(func() {
		r.lines = make(chan string)
		go r.feed()
	})
	select {
	case line, ok := <-r.lines:
		if ok {
			return line, nil
		}
	case <-cancel:
	}
	return "", io.EOF
}

func (r *lineReader) feed() {
	defer close(r.lines)
	buffered := bufio.NewReader(r.source)
	for {
		line, err := buffered.ReadString('\n')
		if line != "" {
			r.lines <- strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		}
		if err != nil {
			return
		}
	}
}
