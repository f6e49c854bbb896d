package stored

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"reflect"
	"slices"

	"github.com/loopbook/loopbook/loop"
)

// A version1Error is an error from a file of version 1, which knows an error
// by its type and text alone. It must answer just as it did then, or its
// workflow would take another way on replay.
type version1Error struct {
	message string
	causes  []cause // the error, and all that it wraps
}

type cause struct {
	Type    string          `json:"type"`
	Message string          `json:"message"`
	Value   json.RawMessage `json:"value,omitempty"`
}

func decodeVersion1(t tree) error {
	e := &version1Error{t.Message, t.Causes}
	for _, sentinel := range []error{
		loop.ErrCancelled, loop.ErrTimeout, loop.ErrDeadlock,
		context.Canceled, context.DeadlineExceeded, errors.ErrUnsupported,
		fs.ErrNotExist, fs.ErrExist, fs.ErrPermission, os.ErrDeadlineExceeded,
	} {
		if len(e.causes) == 1 && e.Is(sentinel) {
			return sentinel
		}
	}
	return e
}

func (e *version1Error) Error() string { return e.message }

func (e *version1Error) Is(target error) bool {
	name := reflect.TypeOf(target).String()
	return slices.ContainsFunc(e.causes, func(c cause) bool { return c.Type == name && c.Message == target.Error() })
}

func (e *version1Error) As(target any) bool {
	into := reflect.ValueOf(target).Elem()
	for _, c := range e.causes {
		if c.Value == nil || c.Type != into.Type().String() {
			continue
		}
		if value := reflect.New(into.Type()).Elem(); (Value{JSON: string(c.Value)}).Decode(value) == nil {
			into.Set(value)
			return true
		}
	}
	return false
}
