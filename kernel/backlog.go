package kernel

import (
	"time"

	"github.com/loopbook/loopbook/kernel/wire"
)

const (
	// A pause of burstGap ends a burst of requests, such as Run All.
	burstGap = 40 * time.Millisecond
	maxBurst = 2 * time.Second
)

// A backlog yields the shell's requests, and knows which were queued behind a
// cell that failed.
type backlog struct {
	inbox  <-chan *wire.Message
	doomed []*wire.Message
	latest time.Time // when the newest request seen so far arrived
}

// next waits for a request. If it is doomed and a cell, it must not run.
func (b *backlog) next() (request *wire.Message, doomed bool) {
	if len(b.doomed) > 0 {
		request, b.doomed[0], b.doomed = b.doomed[0], nil, b.doomed[1:]
		return request, true
	}
	request = <-b.inbox
	b.latest = request.Received
	return request, false
}

// doomQueued dooms the requests that were sent before the client could know of a
// failure. A cell can fail sooner than the rest of a Run All arrives, so it waits
// for the end of the burst. The failure's reply must be sent afterwards.
func (b *backlog) doomQueued() {
	for deadline := time.Now().Add(maxBurst); ; {
		var request *wire.Message
		select {
		case request = <-b.inbox:
		default:
			select {
			case request = <-b.inbox:
			case <-time.After(min(time.Until(b.latest.Add(burstGap)), time.Until(deadline))):
				return
			}
		}
		b.doomed, b.latest = append(b.doomed, request), request.Received
	}
}
