package machine

import (
	"iter"
	"unsafe"
)

// A Frame is a native call on the calling goroutine's stack. It is kept as a
// distance from the stack's base, because Go moves stacks as they grow.
type Frame uintptr

// Frames yields each caller's frame, innermost first, with the address at
// which it will resume.
func Frames() iter.Seq2[Frame, uintptr] { return walk }

//go:noinline
func walk(yield func(Frame, uintptr) bool) {
	for frame := callerFrame(); ; {
		parent := parentFrame(frame)
		if parent == 0 || parent >= frame {
			return
		}
		if !yield(parent, stackInteger(frame-wordSize)) {
			return
		}
		frame = parent
	}
}

// Argument returns the i'th word of the frame's arguments. It must be a pointer
// that the function still needs after its current call, and has therefore saved.
func (f Frame) Argument(i int) unsafe.Pointer {
	return stackPointer(argumentBase(f) - Frame(2+i)*wordSize)
}

// StackInUse returns how many bytes deep the calling goroutine is.
func StackInUse() int { return int(callerFrame()) }

const wordSize = 8

func callerFrame() Frame
func parentFrame(frame Frame) Frame
func stackInteger(at Frame) uintptr
func stackPointer(at Frame) unsafe.Pointer
