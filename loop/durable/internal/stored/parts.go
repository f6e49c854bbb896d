package stored

import (
	"reflect"
	"strconv"
	"time"

	"github.com/loopbook/loopbook/internal/phrase"
)

// A part is an error's value, or a piece of it. A result with unexported fields
// is refused, but most errors have some, so they are taken apart field by field.
// A part with nothing set is the zero value.
type part struct {
	Whole    *Value           `json:"whole,omitempty"`
	Fields   map[string]*part `json:"fields,omitempty"`
	Elements []*part          `json:"elements,omitempty"`
	Target   *part            `json:"target,omitempty"` // of a pointer, or in an interface
	Type     string           `json:"type,omitempty"`   // in an interface: one of basicTypes
	Error    int              `json:"error,omitempty"`  // in an interface: which of the node's Holds, from 1
}

var basicTypes = byName(false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0),
	float32(0), float64(0), []byte{}, []string{}, []int{}, time.Duration(0), time.Time{})

// takeApart returns err's value, and the errors in its fields.
func takeApart(err error) (*part, []error, error) {
	var s splitter
	p, flaw := s.split(addressable(reflect.ValueOf(err)), "")
	if flaw != nil {
		return nil, nil, flaw
	}
	return p, s.holds, nil
}

type splitter struct{ holds []error }

func (s *splitter) split(v reflect.Value, path string) (p *part, err error) {
	p = new(part)
	if v.IsZero() && v.Kind() != reflect.Struct {
		return p, nil
	}
	if v.Kind() != reflect.Interface && CheckType(v.Type()) == nil {
		if whole, err := Encode(v); err == nil {
			return &part{Whole: &whole}, nil
		}
	}
	switch {
	case v.Type() == reflect.TypeFor[error]():
		s.holds = append(s.holds, v.Interface().(error))
		p.Error = len(s.holds)
	case v.Kind() == reflect.Interface && basicTypes[v.Elem().Type().String()] == v.Elem().Type():
		p.Type = v.Elem().Type().String()
		p.Target, err = s.split(addressable(v.Elem()), path)
	// A further pointer may lead to what is no part of the error, such as a connection.
	case v.Kind() == reflect.Pointer && path == "":
		p.Target, err = s.split(v.Elem(), path)
	case v.Kind() == reflect.Struct:
		p.Fields = map[string]*part{}
		for i := 0; i < v.NumField() && err == nil; i++ {
			name := v.Type().Field(i).Name
			p.Fields[name], err = s.split(field(v, i), path+"."+name)
		}
	case v.Kind() == reflect.Slice:
		p.Elements = make([]*part, v.Len())
		for i := 0; i < v.Len() && err == nil; i++ {
			p.Elements[i], err = s.split(v.Index(i), path+"["+strconv.Itoa(i)+"]")
		}
	default:
		err = phrase.Errorf("value%s, of type %s, cannot be stored; look at it inside the step", path, v.Type())
	}
	return p, err
}

// assemble fills into, which is zero.
func (p *part) assemble(into reflect.Value, holds []error) (err error) {
	switch t := into.Type(); {
	case p.Whole != nil:
		return p.Whole.Decode(into)
	case p.Error > 0 && t == reflect.TypeFor[error]():
		into.Set(reflect.ValueOf(holds[p.Error-1]))
	case p.Type != "" && basicTypes[p.Type].AssignableTo(t):
		value := reflect.New(basicTypes[p.Type]).Elem()
		err = p.Target.assemble(value, holds)
		into.Set(value)
	case p.Target != nil && t.Kind() == reflect.Pointer:
		into.Set(reflect.New(t.Elem()))
		return p.Target.assemble(into.Elem(), holds)
	case p.Fields != nil && t.Kind() == reflect.Struct:
		return p.assembleFields(into, holds)
	case p.Elements != nil && t.Kind() == reflect.Slice:
		into.Set(reflect.MakeSlice(t, len(p.Elements), len(p.Elements)))
		for i := 0; i < len(p.Elements) && err == nil; i++ {
			err = p.Elements[i].assemble(into.Index(i), holds)
		}
	case !reflect.ValueOf(*p).IsZero():
		return phrase.Errorf("what was stored is no %s", t)
	}
	return err
}

func (p *part) assembleFields(into reflect.Value, holds []error) error {
	names := map[string]bool{}
	for i := range into.NumField() {
		name := into.Type().Field(i).Name
		if names[name] = true; p.Fields[name] == nil {
			return phrase.Errorf("it had no field %s", name)
		}
		if err := p.Fields[name].assemble(field(into, i), holds); err != nil {
			return err
		}
	}
	if len(names) < len(p.Fields) {
		return phrase.Errorf("it had %d fields", len(p.Fields))
	}
	return nil
}
