package stored

import (
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"sync"
	"time"
)

// JSON gives a time.Time an offset but no zone, and a big.Float digits but no
// precision. These are kept beside it, by their path in the result.
type exactPart struct {
	Zone  *zone  `json:"zone,omitempty"`
	Float []byte `json:"float,omitempty"` // its gob encoding
}

type zone struct {
	Location string `json:"location"` // such as Asia/Tokyo
	Name     string `json:"name"`     // such as JST
	Offset   int    `json:"offset"`
	Fixed    bool   `json:"fixed,omitempty"`
}

func zoneOf(t time.Time) zone {
	name, offset := t.Zone()
	start, end := t.ZoneBounds()
	return zone{t.Location().String(), name, offset, start.IsZero() && end.IsZero()}
}

var locations sync.Map // by name, because loading one reads a file

// place puts t in the zone. On a machine that has no such zone, or other rules
// for it, t keeps its wall-clock reading and the zone's short name.
func (z zone) place(t time.Time) time.Time {
	location, loaded := locations.Load(z.Location)
	if !loaded {
		found, err := time.LoadLocation(z.Location)
		if err != nil {
			found = time.UTC
		}
		location, _ = locations.LoadOrStore(z.Location, found)
	}
	if placed := t.In(location.(*time.Location)); zoneOf(placed) == z {
		return placed
	}
	return t.In(time.FixedZone(z.Name, z.Offset))
}

func exactParts(v reflect.Value) string {
	parts := map[string]exactPart{}
	w := walker{visit: func(path string, v reflect.Value) {
		if f, ok := v.Addr().Interface().(*big.Float); ok {
			data, _ := f.GobEncode() // it never fails
			parts[path] = exactPart{Float: data}
		} else if t := *asTime(v); t.Location() != time.UTC {
			parts[path] = exactPart{Zone: new(zoneOf(t))}
		}
	}}
	if w.walk(v, ""); len(parts) == 0 {
		return ""
	}
	text, _ := marshal(parts)
	return text
}

func restoreExactParts(v reflect.Value, text string) (err error) {
	if text == "" {
		return nil
	}
	var parts map[string]exactPart
	if err := json.Unmarshal([]byte(text), &parts); err != nil {
		return err
	}
	w := walker{writes: true, visit: func(path string, v reflect.Value) {
		f, isFloat := v.Addr().Interface().(*big.Float)
		switch part := parts[path]; {
		case isFloat && part.Float != nil && err == nil:
			*f = big.Float{} // or it would keep its precision
			err = f.GobDecode(part.Float)
		case !isFloat && part.Zone != nil:
			*asTime(v) = part.Zone.place(*asTime(v))
		}
	}}
	w.walk(v, "")
	return err
}

// A walker visits each time.Time and big.Float in a value.
type walker struct {
	visit  func(path string, v reflect.Value)
	writes bool
	inside map[uintptr]bool // the pointers that lead to where it is
}

func (w *walker) walk(v reflect.Value, path string) {
	switch t := v.Type(); {
	case !mayBeInexact(t):
	case isInexact(t):
		w.visit(path, v)
	case t.Kind() == reflect.Pointer:
		if v.IsNil() || w.inside[v.Pointer()] {
			return
		}
		if w.inside == nil {
			w.inside = map[uintptr]bool{}
		}
		w.inside[v.Pointer()] = true
		w.walk(v.Elem(), path)
		delete(w.inside, v.Pointer())
	case t.Kind() == reflect.Struct:
		for i := range v.NumField() {
			w.walk(field(v, i), path+"."+t.Field(i).Name)
		}
	case t.Kind() == reflect.Map:
		for key, element := range v.Seq2() {
			element = addressable(element)
			if w.walk(element, fmt.Sprintf("%s[%q]", path, fmt.Sprint(key))); w.writes {
				v.SetMapIndex(key, element)
			}
		}
	default:
		for i := range v.Len() {
			w.walk(v.Index(i), fmt.Sprintf("%s[%d]", path, i))
		}
	}
}

func isInexact(t reflect.Type) bool { return isTime(t) || t == reflect.TypeFor[big.Float]() }

var inexactTypes sync.Map // reflect.Type → bool

// mayBeInexact spares most results the walk.
func mayBeInexact(t reflect.Type) bool {
	may, known := inexactTypes.Load(t)
	if !known {
		may, _ = inexactTypes.LoadOrStore(t, reachesInexact(t, map[reflect.Type]bool{}))
	}
	return may.(bool)
}

func reachesInexact(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return reachesInexact(t.Elem(), seen)
	case reflect.Struct:
		for f := range t.Fields() {
			if reachesInexact(f.Type, seen) {
				return true
			}
		}
	}
	return isInexact(t)
}
