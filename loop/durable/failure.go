package durable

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

// A failure is an error as a checkpoint holds it. The first run gets this form
// too: code must not be able to tell a replay by looking at an error.
type failure struct {
	Message string  `json:"message"`
	Causes  []cause `json:"causes"` // the error, and all that it wraps
}

type cause struct {
	Type    string          `json:"type"`
	Message string          `json:"message"`
	Value   json.RawMessage `json:"value,omitempty"` // if it can be stored whole
}

// Errors answer to these through Is methods, which cannot be stored.
var wellKnown = []error{
	loop.ErrCancelled, loop.ErrTimeout, loop.ErrDeadlock,
	context.Canceled, context.DeadlineExceeded, errors.ErrUnsupported,
	fs.ErrNotExist, fs.ErrExist, fs.ErrPermission, os.ErrDeadlineExceeded,
}

func encodeFailure(err error) string {
	f := failure{Message: err.Error()}
	f.add(err)
	for _, known := range wellKnown {
		if errors.Is(err, known) && !f.Is(known) {
			f.add(known)
		}
	}
	text, _ := marshal(reflect.ValueOf(&f).Elem()) // strings and valid JSON
	return text
}

func (f *failure) add(err error) {
	if recorded, ok := err.(*failure); ok {
		f.Causes = append(f.Causes, recorded.Causes...)
		return
	}
	value := reflect.New(reflect.TypeOf(err)).Elem()
	value.Set(reflect.ValueOf(err))
	c := cause{Type: value.Type().String(), Message: err.Error()}
	if checkType(value.Type()) == nil {
		if text, err := encodeValue(value); err == nil {
			c.Value = json.RawMessage(text)
		}
	}
	f.Causes = append(f.Causes, c)

	var wrapped []error
	switch err := err.(type) {
	case interface{ Unwrap() error }:
		wrapped = []error{err.Unwrap()}
	case interface{ Unwrap() []error }:
		wrapped = err.Unwrap()
	}
	for _, inner := range wrapped {
		if inner != nil {
			f.add(inner)
		}
	}
}

func decodeFailure(text string) error {
	f := new(failure)
	if err := json.Unmarshal([]byte(text), f); err != nil {
		return errors.New(text) // the checksum has vouched for it, so keep it
	}
	for _, known := range wellKnown {
		if len(f.Causes) == 1 && f.Is(known) {
			return known
		}
	}
	return f
}

func (f *failure) Error() string { return f.Message }

// Is knows an error by its type and text, as its address died with its process.
func (f *failure) Is(target error) bool {
	name := reflect.TypeOf(target).String()
	return slices.ContainsFunc(f.Causes, func(c cause) bool { return c.Type == name && c.Message == target.Error() })
}

// As rebuilds a cause of the target's type.
func (f *failure) As(target any) bool {
	into := reflect.ValueOf(target).Elem()
	for _, c := range f.Causes {
		if c.Value == nil || c.Type != into.Type().String() {
			continue
		}
		if value := reflect.New(into.Type()).Elem(); decodeValue(string(c.Value), value) == nil {
			into.Set(value)
			return true
		}
	}
	return false
}
