// Package pbkdf2 stands in for the generic part of crypto/pbkdf2 in a cell.
package pbkdf2

import (
	"hash"

	"github.com/loopbook/loopbook/kernel/packages/shim/native"
)

// Key derives a key from a password.
func Key[Hash hash.Hash](h func() Hash, password string, salt []byte, iter, keyLength int) ([]byte, error) {
	return native.PBKDF2Key(func() hash.Hash { return h() }, password, salt, iter, keyLength)
}
