package worker

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/pbnjay/memory"
	psutil "github.com/shirou/gopsutil/v4/process"

	"github.com/loopbook/loopbook/kernel/rt"
)

// MemoryLimitVariable names the environment variable that sets a worker's memory
// limit, as in "512MiB" or "12GB".
const MemoryLimitVariable = "LOOPBOOK_MEMORY_LIMIT"

const minMemoryLimit = 64 << 20

// memoryLimit returns chosen, or else the environment's limit, or else the default.
func memoryLimit(chosen int64) (int64, error) {
	setting := os.Getenv(MemoryLimitVariable)
	if chosen > 0 {
		return chosen, nil
	} else if setting == "" {
		return defaultMemoryLimit(memory.TotalMemory()), nil
	}
	limit, err := humanize.ParseBytes(setting)
	if err != nil || limit < minMemoryLimit || limit > math.MaxInt64/2 {
		return 0, fmt.Errorf("%s is %q; set it to a size of at least 64MiB, such as 4GiB", MemoryLimitVariable, setting)
	}
	return int64(limit), nil
}

// defaultMemoryLimit leaves an 8 GiB laptop 3 GiB for its browser. The floor gives
// a recursion all of rt.MaxStack, and the ceiling ends a runaway allocation soon on
// a large machine.
func defaultMemoryLimit(machine uint64) int64 {
	return int64(min(max(machine/8*5, 2<<30), 8<<30))
}

// stackLimit lets a runaway recursion overflow, which keeps the variables, before it
// runs out of memory. A stack grows by doubling, and each call has a larger frame on the heap.
func stackLimit(memoryLimit int64) int64 {
	limit := int64(rt.MaxStack)
	for limit > memoryLimit/16 {
		limit /= 2
	}
	return limit
}

// A memoryWatch ends the process once it holds more than its limit. It looks
// after each garbage collection, and on a timer while a cell runs, so an idle
// worker never wakes for it.
type memoryWatch struct {
	limit  int64
	ticker *time.Ticker
	wake   chan struct{}
}

const memoryCheckInterval = 25 * time.Millisecond

func watchMemory(limit int64) *memoryWatch {
	// Garbage must not count, so the collector is told to stay below the limit.
	debug.SetMemoryLimit(limit / 10 * 9)
	rt.LimitStack(stackLimit(limit))
	w := &memoryWatch{limit: limit, ticker: time.NewTicker(time.Hour), wake: make(chan struct{}, 1)}
	w.ticker.Stop()
	w.wakeAfterCollection()
	go func() {
		for {
			select {
			case <-w.wake:
			case <-w.ticker.C:
			}
			w.check()
		}
	}()
	return w
}

func (w *memoryWatch) setBusy(busy bool) {
	if busy {
		w.ticker.Reset(memoryCheckInterval)
	} else {
		w.ticker.Stop()
	}
}

func (w *memoryWatch) wakeAfterCollection() {
	runtime.AddCleanup(new(*byte), func(w *memoryWatch) {
		select {
		case w.wake <- struct{}{}:
		default:
		}
		w.wakeAfterCollection()
	}, w)
}

func (w *memoryWatch) check() {
	used := memoryInUse()
	if used > w.limit && used < w.limit+w.limit/4 {
		runtime.GC() // near the limit, garbage gets the benefit of the doubt
		used = memoryInUse()
	}
	if used > w.limit {
		used = w.overflowDeepCalls(used)
	}
	if used > w.limit {
		die(outOfMemory(w.limit))
	}
}

// overflowDeepCalls ends a recursion whose frames are so large that it has filled
// the memory before its stack. It returns what is in use afterwards.
func (w *memoryWatch) overflowDeepCalls(used int64) int64 {
	const deep, patience = 1 << 20, 8
	rt.LimitStack(deep)
	defer rt.LimitStack(stackLimit(w.limit))
	for range patience {
		if used <= w.limit || used > w.limit+w.limit/2 {
			break
		}
		time.Sleep(memoryCheckInterval)
		runtime.GC()
		used = memoryInUse()
	}
	return used
}

func outOfMemory(limit int64) string {
	return "out of memory: the notebook needs more than its limit of " + humanize.IBytes(uint64(limit))
}

// enforceMemoryLimit looks from outside. A worker's own watch cannot run while the
// collector waits for a huge copy to end, and "s += s" doubles with each of those.
func (p *process) enforceMemoryLimit() {
	const binary = 128 << 20 // resident, but not the notebook's
	limit := p.owner.options.MemoryLimit
	usage, err := (&psutil.Process{Pid: int32(p.cmd.Process.Pid)}).MemoryInfo()
	if err == nil && int64(usage.RSS) > limit+limit/4+binary {
		p.kill(crashFailure("fatal error: "+outOfMemory(limit), ""))
	}
}

func memoryInUse() int64 {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
	}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64() - samples[2].Value.Uint64())
}
