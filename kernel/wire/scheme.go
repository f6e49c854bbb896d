package wire

import (
	"crypto"
	_ "crypto/md5" // each of these registers its hashes
	_ "crypto/sha1"
	_ "crypto/sha256"
	_ "crypto/sha3"
	_ "crypto/sha512"
	"fmt"
	"hash"
	"maps"
	"slices"
	"strings"

	_ "golang.org/x/crypto/blake2b" // and so do these
	_ "golang.org/x/crypto/blake2s"
)

// schemes are those that Jupyter can sign with: the fixed-size hashes of Python's hashlib.
var schemes = map[string]crypto.Hash{
	"hmac-md5": crypto.MD5, "hmac-sha1": crypto.SHA1,
	"hmac-sha224": crypto.SHA224, "hmac-sha256": crypto.SHA256, "hmac-sha384": crypto.SHA384, "hmac-sha512": crypto.SHA512,
	"hmac-sha3_224": crypto.SHA3_224, "hmac-sha3_256": crypto.SHA3_256, "hmac-sha3_384": crypto.SHA3_384, "hmac-sha3_512": crypto.SHA3_512,
	"hmac-blake2b": crypto.BLAKE2b_512, "hmac-blake2s": crypto.BLAKE2s_256,
}

func hashOf(scheme string) (func() hash.Hash, error) {
	if h, known := schemes[scheme]; known {
		return h.New, nil
	}
	return nil, fmt.Errorf("its signature_scheme is %q, not one of %s", scheme, strings.Join(slices.Sorted(maps.Keys(schemes)), ", "))
}
