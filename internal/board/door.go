package board

import (
	"crypto/sha256"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"
)

const maxWrongCodes = 100 // different ones, in a minute, from one address

// A door slows down the guessing of the room's code. A code counts once, however often it
// is tried, so kernels that still report to an earlier room shut nobody out.
type door struct {
	mu     sync.Mutex
	minute time.Time
	wrong  map[string]map[[sha256.Size]byte]bool // the codes of that minute, by address
}

// try notes an attempt, and reports whether it may be answered. Past the limit not
// even the right code is, or the answer would still tell it from the others.
func (d *door) try(address, code string, isRight bool, now time.Time) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if minute := now.Truncate(time.Minute); !minute.Equal(d.minute) {
		d.minute, d.wrong = minute, map[string]map[[sha256.Size]byte]bool{}
	}
	if len(d.wrong[address]) >= maxWrongCodes {
		return false
	}
	if !isRight {
		if d.wrong[address] == nil {
			d.wrong[address] = map[[sha256.Size]byte]bool{}
		}
		d.wrong[address][sha256.Sum256([]byte(code))] = true
	}
	return true
}

// admits reports whether a request has the room's code, and answers it if not.
func (b *Board) admits(w http.ResponseWriter, r *http.Request) bool {
	code := strings.ToLower(r.PathValue("code"))
	isRight := isSecret(code, b.room.Code)
	address, _, _ := net.SplitHostPort(r.RemoteAddr) // the server made it
	switch {
	case !b.door.try(address, code, isRight, b.now()) && !b.isInside(r):
		http.Error(w, "too many wrong codes came from this address; try again in a minute", http.StatusTooManyRequests)
	case !isRight:
		http.Error(w, wrongCode(), http.StatusForbidden)
	default:
		return true
	}
	return false
}

// isInside reports whether a request is the instructor's, or of a learner who has joined.
// On a Hub or behind a proxy, they share their address with whoever guesses.
func (b *Board) isInside(r *http.Request) (inside bool) {
	b.read(func(room *room) { inside = room.byID[r.URL.Query().Get("learner")] != nil })
	return inside || b.isInstructor(r)
}
