// Package stored turns the results and errors of steps into text, and back.
//
// A workflow is given what comes back from the text on its first run too, so
// that it cannot tell a replay by looking at a result or an error.
package stored

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/loopbook/loopbook/internal/phrase"
)

// A Value is a result as a checkpoint holds it.
type Value struct {
	JSON  string `json:"json"`
	Exact string `json:"exact,omitempty"` // what JSON leaves out: see exact.go
}

// Encode returns a Value that is known to decode to v again. JSON drops and
// converts in silence, so the only proof is to try. v must be addressable, so
// that methods on pointers are found.
func Encode(v reflect.Value) (Value, error) {
	text, err := marshal(v.Addr().Interface())
	if err != nil {
		return Value{}, err
	}
	value, back := Value{text, exactParts(v)}, reflect.New(v.Type()).Elem()
	if err := value.read(back); err != nil {
		return Value{}, phrase.Errorf("it cannot be read back: %w", err)
	}
	if where, why := new(comparison).difference(v, back); why != "" {
		return Value{}, fmt.Errorf("result%s %s", where, why)
	}
	if err := value.accountsFor(back); err != nil {
		return Value{}, phrase.Errorf("it cannot be read back: %w", err)
	}
	return value, nil
}

// Decode fills into. It refuses a type that reads the text only in part, or
// that has fields on which the text is silent.
func (value Value) Decode(into reflect.Value) error {
	if err := value.read(into); err != nil {
		return err
	}
	return value.accountsFor(into)
}

func (value Value) read(into reflect.Value) error {
	into.SetZero()
	if err := json.Unmarshal([]byte(value.JSON), into.Addr().Interface()); err != nil {
		return err
	}
	return restoreExactParts(into, value.Exact)
}

func (value Value) accountsFor(v reflect.Value) error {
	again, err := marshal(v.Addr().Interface())
	if err == nil && again != value.JSON && !sameJSON(again, value.JSON) {
		err = errors.New("it would become " + Abridge(again))
	}
	return err
}

func marshal(v any) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return strings.TrimSuffix(text.String(), "\n"), err
}

// sameJSON ignores the order of fields.
func sameJSON(a, b string) bool {
	var trees [2]any
	for i, text := range []string{a, b} {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		if decoder.Decode(&trees[i]) != nil {
			return false
		}
	}
	return reflect.DeepEqual(trees[0], trees[1])
}

// Abridge shortens text for a message or a table.
func Abridge(text string) string {
	const limit = 80
	count := 0
	for i := range text {
		if count++; count > limit {
			return text[:i] + "…"
		}
	}
	return text
}

// field returns a field of an addressable struct, for use even if it is unexported.
func field(v reflect.Value, i int) reflect.Value {
	f := v.Field(i)
	if f.CanSet() {
		return f
	}
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}

// addressable returns v, or a copy if v has no address.
func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	variable := reflect.New(v.Type()).Elem()
	variable.Set(v)
	return variable
}
