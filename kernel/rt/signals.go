package rt

import (
	"os"
	"os/signal"
	"sync"

	"github.com/loopbook/loopbook/kernel/rt/machine"
)

// signalChannels holds those that cells have given to signal.Notify. The runtime
// cannot tell them from the worker's own.
var signalChannels sync.Map

func notifyOfSignals(c chan<- os.Signal, signals ...os.Signal) {
	signal.Notify(c, signals...)
	signalChannels.Store(c, nil)
}

func stopSignals(c chan<- os.Signal) {
	signal.Stop(c)
	signalChannels.Delete(c)
}

// signalIsAwaited reports whether a goroutine waits on a channel that a signal may come to.
func signalIsAwaited() bool {
	for c := range signalChannels.Range {
		if machine.HasReceiver(c.(chan<- os.Signal)) {
			return true
		}
	}
	return false
}
