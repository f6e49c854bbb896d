package machine

import (
	"errors"
	"math/bits"
	"sync/atomic"
	"unsafe"
)

// A Relay is a func value, of any signature, that passes its call on to
// another. Go's func values point at a code address, so a *Relay is one.
type Relay struct {
	code   uintptr
	target unsafe.Pointer
	Label  any // what the maker wants to find again

	interpreted closure // what target runs, if Load made it
}

// NewRelay returns a relay to the func value target.
func NewRelay(target unsafe.Pointer, label any) *Relay {
	return &Relay{code: relayAddress, target: target, Label: label}
}

// Redirect sends later calls to another func value of the same signature.
func (r *Relay) Redirect(target unsafe.Pointer) { atomic.StorePointer(&r.target, target) }

// AsRelay returns the relay that the func value f is, or nil.
func AsRelay(f unsafe.Pointer) *Relay {
	if f == nil || *(*uintptr)(f) != relayAddress {
		return nil
	}
	return (*Relay)(f)
}

// MaxEntries is the number of entry points in the assembly files.
const MaxEntries = 16384

var (
	entryTargets [MaxEntries]*Relay
	entriesUsed  atomic.Int32
)

// ErrNoEntries means that every entry point has been handed out.
var ErrNoEntries = errors.New("this kernel has defined more than 16,384 distinct methods: restart it")

// NewEntry returns the address of code that calls r. A method table needs one:
// it holds bare code addresses, with no room for a closure.
func NewEntry(r *Relay) (unsafe.Pointer, error) {
	index := int(entriesUsed.Add(1)) - 1
	if index >= MaxEntries {
		return nil, ErrNoEntries
	}
	entryTargets[index] = r
	return entryCode(uintptr(index)), nil
}

var (
	relayAddress = relayCode()
	firstEntry   = uintptr(entryCode(0))
	entryShift   = bits.TrailingZeros(uint(uintptr(entryCode(1)) - firstEntry))
)

// relayBehind is AsRelay, but also knows a func value whose code is an entry.
//
//go:norace
func relayBehind(f unsafe.Pointer) *Relay {
	if f != nil {
		if index := (*(*uintptr)(f) - firstEntry) >> entryShift; index < MaxEntries {
			return entryTargets[index]
		}
	}
	return AsRelay(f)
}

func relayCode() uintptr
func entryCode(index uintptr) unsafe.Pointer
