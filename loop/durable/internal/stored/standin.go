package stored

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/loopbook/loopbook/internal/phrase"
)

// A standIn takes the place of an error that a new process could not make
// again: Go finds neither a type nor a variable by its name. errors.Is and
// errors.As bring what is missing, as their target.
type standIn struct {
	*decodedFailure
	node     *node
	index    int
	original error // nil on replay

	mu      sync.Mutex
	rebuilt reflect.Value // what As has handed out
}

type wrapStandIn struct{ *standIn }

func (s *wrapStandIn) Unwrap() error {
	if len(s.node.Wraps) == 0 {
		return nil
	}
	return s.errs[s.node.Wraps[0]]
}

type joinStandIn struct{ *standIn }

func (s *joinStandIn) Unwrap() []error { return s.all(s.node.Wraps) }

func (s *standIn) self() *standIn { return s }

func (s *standIn) Error() string { return s.node.Message }

// GoString keeps %#v from showing what only the first run has.
func (s *standIn) GoString() string { return fmt.Sprintf("stored %s(%q)", s.node.Type, s.node.Message) }

type matcher interface{ Is(target error) bool }

// Is answers as the original error does, or did.
func (s *standIn) Is(target error) bool {
	if name := sentinelName(target); name != "" {
		return slices.Contains(s.node.Matches, name)
	}
	q := question{step: s.step, node: s.index, targetType: reflect.TypeOf(target).String()}
	if other, ok := target.(interface{ self() *standIn }); ok { // the error of another step
		q.targetType = other.self().node.Type
	}
	if q.targetType != s.node.Type && !slices.Contains(s.node.Methods, "Is") {
		return false
	}
	if s.handedOut(target) {
		return true
	}
	q.targetText = target.Error()
	alike := q.targetType == s.node.Type && q.targetText == s.node.Message
	q.doubtful = alike || len(s.node.Holds) > 0
	return s.answers.answer(q, target, func() bool {
		if other, ok := target.(interface{ self() *standIn }); ok {
			if target = other.self().original; target == nil {
				return alike
			}
		}
		if s.original == nil {
			return alike && s.resembles(target) || s.rebuiltMatches(target)
		}
		m, isMatcher := s.original.(matcher)
		return canCompare(target) && s.original == target || isMatcher && m.Is(target)
	})
}

func (s *standIn) handedOut(target error) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.rebuilt.IsValid() && canCompare(target) && s.rebuilt.Interface() == any(target)
}

// resembles judges a target with the error's type and text, when the first run
// ended before it asked.
func (s *standIn) resembles(target error) bool {
	if !canCompare(target) {
		return false
	}
	if value, err := s.rebuild(reflect.TypeOf(target)); err == nil && len(s.node.Holds) == 0 && !holdsPointer(value.Type()) {
		return value.Interface() == any(target)
	}
	return mayBe(s.node.Identity, target)
}

func holdsPointer(t reflect.Type) bool {
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if holdsPointer(f.Type) {
				return true
			}
		}
	}
	return t.Kind() == reflect.Pointer
}

// matcherTypes holds, by name, the types with an Is method that this process has stored.
var matcherTypes sync.Map

// rebuiltMatches asks the error's own Is method, if its type is at hand.
func (s *standIn) rebuiltMatches(target error) bool {
	t := reflect.TypeOf(target)
	if t.String() != s.node.Type {
		known, found := matcherTypes.Load(s.node.Type)
		if !found { // a method that comes with As mostly asks the errors in its fields
			return slices.Contains(s.node.Methods, "As") && errors.Is(errors.Join(s.all(s.node.Holds)...), target)
		}
		t = known.(reflect.Type)
	}
	value, err := s.rebuild(t)
	if err != nil {
		return false
	}
	m, isMatcher := value.Interface().(matcher)
	return isMatcher && m.Is(target)
}

func (s *standIn) rebuild(t reflect.Type) (reflect.Value, error) {
	value := reflect.New(t).Elem()
	if s.node.Value == nil {
		return value, &Refusal{Step: s.step, Reason: phrase.Sprintf("errors.As asks for its %s, whose %s", t, s.node.Flaw)}
	}
	if err := s.node.Value.assemble(value, s.all(s.node.Holds)); err != nil {
		return value, &Refusal{Step: s.step, Changed: true, Reason: phrase.Sprintf("its %s has changed since it was stored: %v", t, err)}
	}
	return value, nil
}

// As rebuilds the error as the target's type. Where it would match and cannot
// be rebuilt, false would be a wrong answer, so that is noted as a Refusal.
func (s *standIn) As(target any) bool {
	switch into := reflect.ValueOf(target).Elem(); {
	case into.Type().String() == s.node.Type:
		return s.asItself(into)
	case into.Kind() == reflect.Interface && s.hasMethodsOf(into.Type()):
		return s.asInterface(into)
	case slices.Contains(s.node.Methods, "As"):
		return s.asByMethod(into)
	}
	return false
}

// asByMethod stands in for the error's own As method, which it can only if that
// finds its answer among the errors in its fields.
func (s *standIn) asByMethod(into reflect.Value) bool {
	q := question{step: s.step, node: s.index, targetType: "as " + into.Type().String()}
	held := errors.Join(s.all(s.node.Holds)...)
	matches := s.answers.answer(q, s.errs[s.index], func() bool {
		if original, ok := s.original.(interface{ As(any) bool }); ok {
			return original.As(reflect.New(into.Type()).Interface())
		}
		return errors.As(held, reflect.New(into.Type()).Interface())
	})
	if !matches {
		return false
	}
	if found := reflect.New(into.Type()); errors.As(held, found.Interface()) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.rebuilt = found.Elem()
		into.Set(s.rebuilt)
		return true
	}
	return s.refuse(phrase.Sprintf("errors.As asks for %s, which only the As method of %s can make; look at it inside the step", into.Type(), s.node.Type))
}

func (s *standIn) refuse(reason string) bool {
	s.answers.refusal.CompareAndSwap(nil, &Refusal{Step: s.step, Reason: reason})
	return false
}

func (s *standIn) asItself(into reflect.Value) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.rebuilt.IsValid() || s.rebuilt.Type() != into.Type() {
		value, err := s.rebuild(into.Type())
		if err != nil {
			s.answers.refusal.CompareAndSwap(nil, err.(*Refusal))
			return false
		}
		s.rebuilt = value
	}
	into.Set(s.rebuilt)
	return true
}

// A netStandIn serves for net.Error, and for an interface with some of its methods.
type netStandIn struct{ *wrapStandIn }

func (s netStandIn) Timeout() bool   { return s.node.Timeout }
func (s netStandIn) Temporary() bool { return s.node.Temporary }

func (s *standIn) hasMethodsOf(t reflect.Type) bool {
	for method := range t.Methods() {
		if !slices.Contains(s.node.Methods, method.Name) {
			return false
		}
	}
	return true
}

func (s *standIn) asInterface(into reflect.Value) bool {
	if value := reflect.ValueOf(netStandIn{&wrapStandIn{s}}); value.Type().Implements(into.Type()) {
		into.Set(value)
		return true
	}
	return s.refuse(phrase.Sprintf("errors.As asks for the interface %s, whose methods a replay could not find; ask for %s", into.Type(), s.node.Type))
}
