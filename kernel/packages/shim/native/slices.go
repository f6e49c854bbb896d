package native

import (
	"cmp"
	"reflect"
	"slices"
	"sort"
	"unsafe"
)

// Sort is slices.Sort for a slice of any ordered type.
func Sort(slice any) {
	v := reflect.ValueOf(slice)
	switch v.Type().Elem().Kind() {
	case reflect.Int:
		sortAs[int](v)
	case reflect.Int8:
		sortAs[int8](v)
	case reflect.Int16:
		sortAs[int16](v)
	case reflect.Int32:
		sortAs[int32](v)
	case reflect.Int64:
		sortAs[int64](v)
	case reflect.Uint, reflect.Uintptr:
		sortAs[uint](v)
	case reflect.Uint8:
		sortAs[uint8](v)
	case reflect.Uint16:
		sortAs[uint16](v)
	case reflect.Uint32:
		sortAs[uint32](v)
	case reflect.Uint64:
		sortAs[uint64](v)
	case reflect.Float32:
		sortAs[float32](v)
	case reflect.Float64:
		sortAs[float64](v)
	case reflect.String:
		sortAs[string](v)
	default:
		panic("cannot sort a " + v.Type().String())
	}
}

func sortAs[E cmp.Ordered](v reflect.Value) {
	slices.Sort(unsafe.Slice((*E)(v.UnsafePointer()), v.Len()))
}

// SortBy makes the comparisons and swaps that slices.SortFunc would, so equal
// elements end in the same order.
func SortBy(slice any, less func(i, j int) bool) { sort.Slice(slice, less) }

// SortStableBy is the same for slices.SortStableFunc.
func SortStableBy(slice any, less func(i, j int) bool) { sort.SliceStable(slice, less) }

// Reverse is slices.Reverse for any slice.
func Reverse(slice any) {
	swap := reflect.Swapper(slice)
	for i, j := 0, reflect.ValueOf(slice).Len()-1; i < j; i, j = i+1, j-1 {
		swap(i, j)
	}
}
