//go:build ignore

// This file does for the cells what the notebook did around them.

package main

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"sync/atomic"
)

// cellNow is the number of the cell that is running, or that ran last.
var cellNow atomic.Int64

// showValue prints a cell's last expression.
func showValue(values ...any) {
	var texts []string
	for _, value := range values {
		text := fmt.Sprint(value)
		switch v := reflect.ValueOf(value); {
		case v.Kind() == reflect.Pointer && v.IsNil():
		case v.Kind() == reflect.Func && strings.HasPrefix(text, "0x"):
			text = fmt.Sprintf("%T", value)
		case v.Kind() == reflect.Struct && strings.HasSuffix(v.Type().PkgPath(), "loopbook/loop"):
			pointer := reflect.New(v.Type())
			pointer.Elem().Set(v)
			if s, ok := pointer.Interface().(fmt.Stringer); ok {
				text = s.String()
			}
		default:
			if rich, ok := value.(interface{ MIMEBundle() map[string]any }); ok && len(values) == 1 {
				if bundle := rich.MIMEBundle(); len(bundle) == 0 {
					return
				} else if plain, ok := bundle["text/plain"].(string); ok {
					text = plain
				}
			}
		}
		texts = append(texts, text)
	}
	if text := strings.Join(texts, " "); text != "" {
		fmt.Println(strings.TrimSuffix(text, "\n"))
	}
}

// showResult is showValue for an expression whose last value is an error.
func showResult(values ...any) {
	if err := values[len(values)-1]; err != nil {
		showValue(fmt.Sprint("error: ", err))
	} else {
		showValue(values[:len(values)-1]...)
	}
}

// showError reports the error of a call whose results the cell does not read.
func showError(values ...any) {
	if err := values[len(values)-1]; err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
	}
}

// mayPanic runs a cell that is expected to fail.
func mayPanic(cell func()) {
	defer func() {
		if value := recover(); value != nil {
			fmt.Fprintln(os.Stderr, "panic:", value)
		}
	}()
	cell()
}

// leftOut stands for a cell that only a notebook can run.
func leftOut(why string) { fmt.Fprintln(os.Stderr, why) }

// withArgs gives a cell its os.Args.
func withArgs(args ...string) (restore func()) {
	own := os.Args
	os.Args = append([]string{"main"}, args...)
	return func() { os.Args = own }
}
