package trial

import (
	"errors"
	"fmt"
	"reflect"
)

// A Difference is two unequal values, as they were printed when they were compared.
type Difference struct {
	Got, Want []string // the items of two lists, or else one value each
	Lists     bool
	At        int // the first item that differs
}

// Compare returns nil if got equals want. That is reflect.DeepEqual, except that
// an error may wrap the wanted one, and that nil and empty lists are alike.
func Compare(got, want any) *Difference {
	gotItems, gotList := listItems(got)
	wantItems, wantList := listItems(want)
	wantErr, wantsErr := want.(error)
	gotErr, _ := got.(error)
	switch {
	case wantsErr && errors.Is(gotErr, wantErr):
		return nil
	case gotList && wantList && !wantsErr:
		for i := range max(len(gotItems), len(wantItems)) {
			if i == len(gotItems) || i == len(wantItems) || Compare(gotItems[i], wantItems[i]) != nil {
				return &Difference{Got: printEach("%v", gotItems...), Want: printEach("%v", wantItems...), Lists: true, At: i}
			}
		}
		return nil
	case !wantsErr && reflect.DeepEqual(got, want):
		return nil
	}
	both := printEach("%v", got, want)
	if both[0] == both[1] {
		both = printEach("%T(%#[1]v)", got, want)
	}
	return &Difference{Got: both[:1], Want: both[1:]}
}

func listItems(v any) (items []any, isList bool) {
	list := reflect.ValueOf(v)
	if list.Kind() != reflect.Slice {
		return nil, false
	}
	for i := range list.Len() {
		items = append(items, list.Index(i).Interface())
	}
	return items, true
}

func printEach(format string, values ...any) []string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = fmt.Sprintf(format, v)
	}
	return texts
}
