package durable

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// encodeValue returns JSON that is known to decode to the value again.
// JSON drops and converts in silence, so the only proof is to try.
func encodeValue(value reflect.Value) (string, error) {
	text, err := marshal(value)
	if err != nil {
		return "", err
	}
	back := reflect.New(value.Type())
	if err := json.Unmarshal([]byte(text), back.Interface()); err != nil {
		return "", fmt.Errorf("it cannot be read back: %w", err)
	}
	if where, why := difference(value, back.Elem()); why != "" {
		return "", fmt.Errorf("result%s %s", where, why)
	}
	return text, nil
}

// marshal takes an addressable value, so that methods on pointers are found.
func marshal(value reflect.Value) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value.Addr().Interface())
	return strings.TrimSuffix(text.String(), "\n"), err
}

// decodeValue refuses a type that reads the text only in part, or that has
// fields on which the text is silent.
func decodeValue(text string, into reflect.Value) error {
	into.SetZero()
	if err := json.Unmarshal([]byte(text), into.Addr().Interface()); err != nil {
		return err
	}
	again, err := marshal(into)
	if err != nil {
		return err
	}
	if again != text && !sameJSON(again, text) {
		return errors.New("it would become " + abridge(again))
	}
	return nil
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

// abridge shortens text for a message or a table.
func abridge(text string) string {
	const limit = 80
	count := 0
	for i := range text {
		if count++; count > limit {
			return text[:i] + "…"
		}
	}
	return text
}
