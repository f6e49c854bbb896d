// Package sql stands in for the generic part of database/sql in a cell.
package sql

import (
	"database/sql/driver"

	"github.com/loopbook/loopbook/kernel/packages/shim/native"
)

// Null is a T that may be NULL.
type Null[T any] struct {
	V     T
	Valid bool
}

// Scan stores a column's value.
func (n *Null[T]) Scan(value any) error {
	if n.Valid = value != nil; n.Valid {
		return native.ConvertAssign(&n.V, value)
	}
	*n = Null[T]{}
	return nil
}

// Value returns what a driver should store.
func (n Null[T]) Value() (driver.Value, error) {
	if !n.Valid {
		return nil, nil
	}
	var value any = n.V
	if valuer, ok := value.(driver.Valuer); ok {
		var err error
		if value, err = native.DriverValue(valuer); err != nil {
			return nil, err
		}
	}
	return driver.DefaultParameterConverter.ConvertValue(value)
}
