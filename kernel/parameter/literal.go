package parameter

import (
	"fmt"
	"go/types"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Spell writes a type as a cell would.
func Spell(t types.Type) string {
	return types.TypeString(types.Default(t), func(pkg *types.Package) string {
		if pkg.Path() == "main" {
			return ""
		}
		return pkg.Name()
	})
}

// Go returns an expression for v that can be assigned to a t.
func (v Value) Go(t types.Type) (string, error) {
	if Spell(t) == "time.Duration" {
		d, err := time.ParseDuration(v.text)
		if err != nil {
			return "", v.isNo(t, ", such as 1.5s or 200ms")
		}
		return strconv.FormatInt(int64(d), 10), nil
	}
	switch under := t.Underlying().(type) {
	case *types.Basic:
		return v.basic(t, under.Info())
	case *types.Interface:
		if under.Empty() {
			return v.natural()
		}
	case *types.Slice, *types.Array, *types.Map, *types.Struct:
		return v.composite(t)
	}
	return "", fmt.Errorf("a value of type %s cannot be given as a parameter", Spell(t))
}

func (v Value) isNo(t types.Type, example string) error {
	given := map[kind]string{text: strconv.Quote(v.text), list: "a list", dictionary: "a dictionary"}[v.kind]
	if given == "" {
		given = v.text
	}
	return fmt.Errorf("%s is not a value of type %s%s", given, Spell(t), example)
}

func (v Value) basic(t types.Type, is types.BasicInfo) (string, error) {
	switch {
	case v.kind > boolean:
	case is&types.IsString != 0:
		return strconv.Quote(v.text), nil
	case is&types.IsBoolean != 0:
		if b, err := strconv.ParseBool(v.text); err == nil {
			return strconv.FormatBool(b), nil
		}
	case is&types.IsInteger != 0:
		if n, ok := new(big.Int).SetString(v.text, 10); ok { // so 010 is ten
			return n.String(), nil
		}
	case is&types.IsFloat != 0:
		f, err := strconv.ParseFloat(v.text, 64)
		switch {
		case err != nil:
		case math.IsNaN(f):
			return Spell(t) + "(math.NaN())", nil
		case math.IsInf(f, 0):
			return fmt.Sprintf("%s(math.Inf(%v))", Spell(t), math.Copysign(1, f)), nil
		default:
			return strconv.FormatFloat(f, 'e', -1, 64), nil // never an integer constant
		}
	}
	return "", v.isNo(t, "")
}

// natural gives v the type that encoding/json would, but for whole numbers.
func (v Value) natural() (string, error) {
	anything := types.Universe.Lookup("any").Type()
	switch v.kind {
	case none:
		return "any(nil)", nil
	case list:
		return v.composite(types.NewSlice(anything))
	case dictionary:
		return v.composite(types.NewMap(types.Typ[types.String], anything))
	case boolean:
		return v.text, nil
	case number:
		if whole, err := v.Go(types.Typ[types.Int]); err == nil {
			return whole, nil
		}
		return v.Go(types.Typ[types.Float64])
	}
	return strconv.Quote(v.text), nil
}

func (v Value) composite(t types.Type) (string, error) {
	if r := newReader(v.text); v.kind == text {
		if read, ok := r.value(); ok && len(r.tokens) == 0 {
			v = read
		}
	}
	var key, element types.Type
	wanted, example := dictionary, `, such as {"a": 1}`
	switch under := t.Underlying().(type) {
	case *types.Map:
		key, element = under.Key(), under.Elem()
	case interface{ Elem() types.Type }:
		element, wanted, example = under.Elem(), list, `, such as [1, 2] or ["a", "b"]`
	}
	if v.kind != wanted && v.kind != none {
		return "", v.isNo(t, example)
	}
	items := make([]string, len(v.items))
	for i, item := range v.items {
		var err error
		if fields, isStruct := t.Underlying().(*types.Struct); isStruct {
			at := slices.IndexFunc(slices.Collect(fields.Fields()), func(f *types.Var) bool { return f.Name() == v.keys[i].text })
			if at < 0 {
				return "", fmt.Errorf("%s has no field %q", Spell(t), v.keys[i].text)
			}
			items[i], element = v.keys[i].text, fields.Field(at).Type()
		} else if key != nil {
			if items[i], err = v.keys[i].Go(key); err != nil {
				return "", err
			}
		}
		literal, err := item.Go(element)
		if err != nil {
			return "", err
		}
		items[i] = strings.TrimPrefix(items[i]+": ", ": ") + literal
	}
	return Spell(t) + "{" + strings.Join(items, ", ") + "}", nil
}
