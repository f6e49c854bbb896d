package eval

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/rogpeppe/go-internal/fmtsort"

	"github.com/loopbook/loopbook/internal/markup"
)

// A table shows this much, and says what it leaves out.
const (
	tableRows    = 100
	tableColumns = 30
	tableRunes   = 200 // in one field
)

// tableOf returns a map, or a slice or array of structs, as HTML. It returns "" for any
// other value, for an empty one, and for one that has its own way to be printed.
func tableOf(value any) string {
	v := reflect.ValueOf(value)
	var labels, rows []reflect.Value
	corner := ""
	switch {
	case !v.IsValid() || printsItself(v.Type()):
	case v.Kind() == reflect.Map:
		sorted := fmtsort.Sort(v) // as fmt has them
		corner, labels, rows = "key", sorted.Key, sorted.Value[:min(len(sorted.Value), tableRows)]
	case (v.Kind() == reflect.Slice || v.Kind() == reflect.Array) && pointee(v.Type().Elem()).Kind() == reflect.Struct:
		for i := range min(v.Len(), tableRows) {
			labels, rows = append(labels, reflect.ValueOf(i)), append(rows, v.Index(i))
		}
	}
	if len(rows) == 0 {
		return ""
	}
	fields := columnsOf(v.Type().Elem())
	var notes []string
	if v.Len() > len(rows) {
		notes = append(notes, fmt.Sprintf("The first %d of %d rows.", len(rows), v.Len()))
	}
	if len(fields) > tableColumns {
		notes = append(notes, fmt.Sprintf("The first %d of %d fields.", tableColumns, len(fields)))
		fields = fields[:tableColumns]
	}
	header := []string{corner}
	for _, field := range fields {
		header = append(header, field.Name)
	}
	if fields == nil {
		header = append(header, "value")
	}
	texts := [][]string{header}
	for i, row := range rows {
		texts = append(texts, append([]string{fieldText(labels[i])}, rowTexts(row, fields)...))
	}
	return markup.Data(texts, strings.Join(notes, " "))
}

func printsItself(t reflect.Type) bool {
	return t.Implements(reflect.TypeFor[fmt.Stringer]()) || t.Implements(reflect.TypeFor[error]()) || t.Implements(reflect.TypeFor[fmt.Formatter]())
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// columnsOf returns nil for a row that is shown as one value.
func columnsOf(row reflect.Type) (fields []reflect.StructField) {
	if pointee(row).Kind() == reflect.Struct && !printsItself(row) {
		for field := range pointee(row).Fields() {
			if field.Name != "_" {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

func rowTexts(row reflect.Value, fields []reflect.StructField) []string {
	if fields == nil || row.Kind() == reflect.Pointer && row.IsNil() {
		return []string{fieldText(row)}
	}
	// Through its address, a lower-case field can use its String method too.
	addressable := reflect.New(pointee(row.Type())).Elem()
	addressable.Set(reflect.Indirect(row))
	var texts []string
	for _, field := range fields {
		texts = append(texts, fieldText(reflect.NewAt(field.Type, addressable.FieldByIndex(field.Index).Addr().UnsafePointer()).Elem()))
	}
	return texts
}

func fieldText(v reflect.Value) string {
	if v.Kind() == reflect.Slice && v.Len() > tableRunes && !printsItself(v.Type()) {
		v = v.Slice(0, tableRunes) // the rest would be cut off
	}
	// In a slice, %v gives a pointer's address. What it points to may have no end.
	text := fmt.Sprint([]any{v.Interface()})
	if text = text[1 : len(text)-1]; len(text) > tableRunes {
		if short := fmt.Sprintf("%.*s", tableRunes, text); short != text {
			return short + "…"
		}
	}
	return text
}
