package machine

import (
	"runtime"
	"strings"
	"testing"
	"unsafe"
)

type joiner = func(a string, n int, x float64) (string, float64)

func pointerOf(f joiner) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&f)) }
func funcAt(p unsafe.Pointer) joiner    { return *(*joiner)(unsafe.Pointer(&p)) }

func repeater(suffix string) joiner {
	return func(a string, n int, x float64) (string, float64) { return strings.Repeat(a, n) + suffix, x * 2 }
}

func TestEveryEntryReachesItsOwnRelay(t *testing.T) {
	defer entriesUsed.Store(entriesUsed.Swap(0))
	for i := range MaxEntries {
		suffix := string(rune('a' + i%26))
		relay := NewRelay(pointerOf(repeater("old")), nil)
		code, err := NewEntry(relay)
		if err != nil {
			t.Fatal(err)
		}
		relay.Redirect(pointerOf(repeater(suffix)))
		if text, x := funcAt(unsafe.Pointer(&code))("x", 2, 1.5); text != "xx"+suffix || x != 3 {
			t.Fatalf("entry %d gave %q, %v", i, text, x)
		}
	}
	if _, err := NewEntry(nil); err == nil {
		t.Error("an entry past the last was handed out")
	}
}

func TestRelayIsToldFromAnOrdinaryFunc(t *testing.T) {
	plain := pointerOf(repeater(""))
	relay := NewRelay(plain, "label")
	if AsRelay(plain) != nil || AsRelay(unsafe.Pointer(relay)) != relay {
		t.Error("AsRelay confuses the two")
	}
}

//go:noinline
func descend(depth int, marker *int, bottom func()) int {
	if depth == 0 {
		bottom()
	} else {
		descend(depth-1, marker, bottom)
	}
	return *marker
}

func TestFramesShowCallersAndTheirArguments(t *testing.T) {
	marker, found := new(int), 0
	descend(5000, marker, func() {
		for frame, pc := range Frames() {
			if strings.HasSuffix(runtime.FuncForPC(pc).Name(), ".descend") && frame.Argument(1) == unsafe.Pointer(marker) {
				found++
			}
		}
	})
	if found != 5001 {
		t.Errorf("found %d frames of 5001", found)
	}
}
