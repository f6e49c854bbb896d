// Package errors stands in for the generic part of errors in a cell.
package errors

import "errors"

// AsType returns the first error of type E in err's tree.
func AsType[E error](err error) (E, bool) {
	var found, none E
	if errors.As(err, &found) {
		return found, true
	}
	return none, false
}
