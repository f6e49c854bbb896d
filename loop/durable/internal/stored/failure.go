package stored

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/loop"
)

// A Failure is an error as a checkpoint holds it.
type Failure struct {
	JSON      string
	originals []error // by node; only the run that met the error has them
}

// A tree is the JSON of a Failure.
type tree struct {
	Message string  `json:"message"`
	Nodes   []node  `json:"errors,omitempty"` // the error first, and then all that it refers to
	Causes  []cause `json:"causes,omitempty"` // version 1 has these instead
}

// A node describes one error, without those that it wraps.
type node struct {
	Type     string `json:"type"`
	Message  string `json:"message"`
	Sentinel string `json:"sentinel,omitempty"` // its name, if it is one of sentinels
	Identity string `json:"identity,omitempty"` // see identity.go

	Wraps  []int `json:"wraps,omitempty"`
	Joined bool  `json:"joined,omitempty"` // its Unwrap returns a list

	Methods   []string `json:"methods,omitempty"`
	Matches   []string `json:"matches,omitempty"` // the sentinels that its Is method accepts
	Timeout   bool     `json:"timeout,omitempty"`
	Temporary bool     `json:"temporary,omitempty"`

	Value *part  `json:"value,omitempty"`
	Holds []int  `json:"holds,omitempty"` // the errors in the value's fields
	Flaw  string `json:"flaw,omitempty"`  // why there is no value
}

// EncodeError describes err and everything that it wraps.
func EncodeError(err error) Failure {
	e := errorEncoder{index: map[error]int{}}
	e.add(err)
	text, _ := marshal(tree{Message: err.Error(), Nodes: e.nodes}) // strings and numbers
	return Failure{text, e.originals}
}

type errorEncoder struct {
	nodes     []node
	originals []error
	index     map[error]int
}

// add returns the index of err's node.
func (e *errorEncoder) add(err error) int {
	at := len(e.nodes)
	if canCompare(err) {
		if earlier, found := e.index[err]; found {
			return earlier
		}
		e.index[err] = at
	}
	n, holds, original := describe(err)
	e.nodes, e.originals = append(e.nodes, node{}), append(e.originals, original)
	n.Wraps, n.Holds = e.addAll(unwrap(err)), e.addAll(holds)
	e.nodes[at] = n
	return at
}

func (e *errorEncoder) addAll(errs []error) (indexes []int) {
	for _, err := range errs {
		if err != nil {
			indexes = append(indexes, e.add(err))
		}
	}
	return indexes
}

func unwrap(err error) []error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return joined.Unwrap()
	}
	return []error{errors.Unwrap(err)}
}

func canCompare(err error) bool { return reflect.ValueOf(err).Comparable() }

func describe(err error) (n node, holds []error, original error) {
	if again, ok := err.(interface{ self() *standIn }); ok { // a step's error, passed on
		s := again.self()
		return *s.node, s.all(s.node.Holds), s.original
	}
	t := reflect.TypeOf(err)
	n = node{Type: t.String(), Message: err.Error(), Sentinel: sentinelName(err)}
	if n.Sentinel != "" {
		return n, nil, err
	}
	n.Identity = identify(err)
	_, n.Joined = err.(interface{ Unwrap() []error })
	for method := range t.Methods() {
		n.Methods = append(n.Methods, method.Name)
	}
	if matcher, ok := err.(matcher); ok {
		matcherTypes.Store(n.Type, t)
		for name, sentinel := range sentinels {
			if matcher.Is(sentinel) {
				n.Matches = append(n.Matches, name)
			}
		}
		slices.Sort(n.Matches)
	}
	if e, ok := err.(interface{ Timeout() bool }); ok {
		n.Timeout = e.Timeout()
	}
	if e, ok := err.(interface{ Temporary() bool }); ok {
		n.Temporary = e.Temporary()
	}
	if !isPlain(n.Type) {
		var flaw error
		if n.Value, holds, flaw = takeApart(err); flaw != nil {
			n.Flaw = flaw.Error()
		}
	}
	return n, holds, err
}

// isPlain is true of what errors.New, errors.Join and fmt.Errorf make. No code
// can name those types, so their fields need not be kept.
func isPlain(typeName string) bool {
	return strings.HasPrefix(typeName, "*errors.") || strings.HasPrefix(typeName, "*fmt.")
}

// Decode returns the error for a workflow to look at. What errors.Is tells the
// workflow about it is kept in answers, under the number of its step.
func (f Failure) Decode(answers *Answers, step int64) error {
	var t tree
	if err := json.Unmarshal([]byte(f.JSON), &t); err != nil {
		return errors.New(f.JSON) // its checksum was right, so show it as it is
	}
	if len(t.Nodes) == 0 {
		return decodeVersion1(t)
	}
	d := &decodedFailure{nodes: t.Nodes, originals: f.originals, errs: make([]error, len(t.Nodes)), answers: answers, step: step}
	d.build()
	return d.errs[0]
}

// Err is Decode for an error that no workflow looks at.
func (f Failure) Err() error { return f.Decode(new(Answers), 0) }

type decodedFailure struct {
	nodes     []node
	originals []error
	errs      []error // by node
	answers   *Answers
	step      int64
}

func (d *decodedFailure) build() {
	for i := range d.nodes {
		n := &d.nodes[i]
		s := &standIn{decodedFailure: d, node: n, index: i}
		if d.originals != nil {
			s.original = d.originals[i]
		}
		switch {
		case sentinels[n.Sentinel] != nil:
			d.errs[i] = sentinels[n.Sentinel]
		case n.Joined:
			d.errs[i] = &joinStandIn{s}
		default:
			d.errs[i] = &wrapStandIn{s}
		}
	}
	// Last to first, so that the errors in their fields are final.
	for i, n := range slices.Backward(d.nodes) {
		if t := systemTypes[n.Type]; t != nil && n.Value != nil {
			if value := reflect.New(t).Elem(); n.Value.assemble(value, d.all(n.Holds)) == nil {
				d.errs[i] = value.Interface().(error)
			}
		}
		// The loop takes a cancellation in any other wrapper for a failure.
		if wraps := d.all(n.Wraps); isPlain(n.Type) && errors.Is(errors.Join(wraps...), loop.ErrCancelled) {
			d.errs[i] = wrap(n.Message, wraps)
		}
	}
}

// wrap returns an error with just this message, that wraps errs.
func wrap(message string, errs []error) error {
	args := []any{message}
	for _, err := range errs {
		args = append(args, err)
	}
	return fmt.Errorf("%s"+strings.Repeat("%.0w", len(errs)), args...)
}

func (d *decodedFailure) all(indexes []int) (errs []error) {
	for _, i := range indexes {
		errs = append(errs, d.errs[i])
	}
	return errs
}
