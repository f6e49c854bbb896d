package board

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/loopbook/loopbook/internal/board/report"
)

const stateVersion = 1

// saveInterval may be long: after a crash, learners send again what the file lacks.
const saveInterval = 2 * time.Second

// A Board is a room, and the file that keeps it.
type Board struct {
	// URL is where learners reach the server, without the room's code.
	URL string
	// From is the course as learners name it, and empty for Loopbook's own.
	From string

	path string
	lock *flock.Flock
	now  func() time.Time

	mu      sync.Mutex
	room    *room
	changes int64

	saving sync.Mutex
	saved  int64 // changes, at the last save

	door    door
	frames  frames
	viewers chan struct{}
}

// Open continues the room that path holds, or starts one if there is no such file.
func Open(path string) (*Board, error) {
	lock := flock.New(path + ".lock")
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot keep the board's state in %s: %w; choose another file with --state", path, err)
	} else if !locked {
		return nil, fmt.Errorf("another board is using %s; stop it, or choose another file with --state", path)
	}
	b := &Board{path: path, lock: lock, now: time.Now, saved: -1, viewers: make(chan struct{}, maxViewers)}
	var err error
	if b.room, err = readRoom(path); errors.Is(err, fs.ErrNotExist) {
		b.room = &room{Version: stateVersion, Code: newCode(), Token: rand.Text(), Opened: time.Now()}
		b.room.index()
		err = b.save()
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return b, nil
}

// Close saves the room.
func (b *Board) Close() error { return errors.Join(b.save(), b.lock.Close()) }

// newCode returns some 38 bits that can be copied from a wall: no 0 or o, no 1, i or l.
func newCode() string {
	var code []rune
	for len(code) < 8 {
		code = append(code, slices.DeleteFunc([]rune(strings.ToLower(rand.Text())), func(r rune) bool { return strings.ContainsRune("oil", r) })...)
	}
	return string(code[:4]) + "-" + string(code[4:8])
}

func readRoom(path string) (*room, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the board's state: %w", err)
	}
	r := new(room)
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte(byteOrderMark)), r)
	if r.Version > stateVersion {
		return nil, fmt.Errorf("%s has format %d, and this Loopbook reads up to %d; use a newer one", path, r.Version, stateVersion)
	}
	if err == nil && !r.isWhole() {
		err = errors.New("parts of it are missing")
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a board's state: %w; move it away, or choose another file with --state", path, err)
	}
	r.index()
	return r, nil
}

func (r *room) isWhole() bool {
	for _, l := range r.Learners {
		if l == nil || l.Marks == nil {
			return false
		}
		if l.Current != "" && l.Marks[l.Current] == nil {
			return false
		}
		for _, m := range l.Marks {
			if m == nil {
				return false
			}
		}
	}
	return r.Version > 0 && r.Code != "" && r.Token != ""
}

// index fills in what the file does not hold.
func (r *room) index() {
	r.course, r.byID, r.known = nil, map[string]*learner{}, map[string]bool{}
	if r.Revealed == nil {
		r.Revealed = map[string]bool{}
	}
	for _, l := range r.Learners {
		r.byID[l.ID] = l
	}
	for _, e := range report.Course() {
		r.course, r.known[e.Key()] = append(r.course, report.Event{Exercise: e}.Clean().Exercise), true
	}
	r.Exercises = slices.DeleteFunc(r.Exercises, func(e report.Exercise) bool { return r.known[e.Key()] })
	for _, e := range r.Exercises {
		r.known[e.Key()] = true
	}
}

func (b *Board) read(look func(*room)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	look(b.room)
}

// change applies edit to the room.
func (b *Board) change(edit func(*room)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	edit(b.room)
	b.changes++
}

func (b *Board) save() error {
	b.saving.Lock()
	defer b.saving.Unlock()
	b.mu.Lock()
	changes := b.changes
	if changes == b.saved {
		b.mu.Unlock()
		return nil
	}
	data, err := json.Marshal(b.room)
	b.mu.Unlock()
	if err == nil {
		err = atomic.WriteFile(b.path, bytes.NewReader(data))
	}
	if err != nil {
		return fmt.Errorf("cannot save the board's state in %s: %w", b.path, err)
	}
	b.saved = changes
	return nil
}

// keepSaved saves until ctx ends. warn hears of the first of each run of failures.
func (b *Board) keepSaved(ctx context.Context, warn func(error)) {
	var failure error
	for tick := time.Tick(saveInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		err := b.save()
		if err != nil && failure == nil {
			warn(err)
		}
		failure = err
	}
}
