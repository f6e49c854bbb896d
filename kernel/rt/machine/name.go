package machine

import (
	"encoding/binary"
	"reflect"
	"sync"
	"unsafe"
)

// offsetOf keeps p alive for ever, and returns the number by which records refer to it.
//
//go:linkname offsetOf reflect.addReflectOff
func offsetOf(p unsafe.Pointer) int32

// keep makes a slice immortal. The collector does not look inside our records.
func keep[T any](items []T) []T {
	if len(items) > 0 {
		offsetOf(unsafe.Pointer(&items[0]))
	}
	return items
}

const (
	nameExported   = 1 << 0
	nameHasTag     = 1 << 1
	nameHasPackage = 1 << 2
	nameEmbedded   = 1 << 3
)

func encodeName(flags byte, texts ...string) []byte {
	encoded := []byte{flags}
	for _, text := range texts {
		encoded = append(binary.AppendUvarint(encoded, uint64(len(text))), text...)
	}
	return encoded
}

type nameKey struct {
	name, pkgPath string
	flags         byte
}

var (
	namesMu sync.Mutex
	names   = map[nameKey]int32{}
)

// nameOffset registers a name, which is private to pkgPath if that is not empty.
func nameOffset(name, pkgPath string, flags byte) int32 {
	var pkg int32
	if pkgPath != "" {
		pkg, flags = nameOffset(pkgPath, "", 0), flags|nameHasPackage
	}
	namesMu.Lock()
	defer namesMu.Unlock()
	key := nameKey{name, pkgPath, flags}
	if names[key] == 0 {
		encoded := binary.NativeEndian.AppendUint32(encodeName(flags, name), uint32(pkg))
		names[key] = offsetOf(unsafe.Pointer(&encoded[0]))
	}
	return names[key]
}

func fieldName(f reflect.StructField) *byte {
	var flags byte
	if f.IsExported() {
		flags |= nameExported
	}
	if f.Anonymous {
		flags |= nameEmbedded
	}
	if f.Tag != "" {
		return &keep(encodeName(flags|nameHasTag, f.Name, string(f.Tag)))[0]
	}
	return &keep(encodeName(flags, f.Name))[0]
}
