package durable

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"modernc.org/sqlite"

	"github.com/loopbook/loopbook/internal/phrase"
)

// A database is one open file. Every Store of the process on that file shares
// it, so a cell that opens its store on each run leaks nothing.
type database struct {
	path     string
	identity fs.FileInfo // nil in memory
	stores   int         // guarded by databases.mu

	sql        *sql.DB
	statements map[string]*sql.Stmt // by their text
	current    bool                 // the file is known to have this version's schema
	queue      queue
	wal        wal
	runners    runnerLocks
	clocks     sync.Map // by workflow ID: the pausedClock of one that stopped on a virtual clock
}

var databases struct {
	mu     sync.Mutex
	byPath map[string]*database
}

const inMemory = ":memory:"

// A commit returns once it is on the disk, for which macOS needs fullfsync. Write
// transactions take their lock at the start, where SQLite can wait for another
// process. Only wal.go copies the log into the file.
var connectionOptions = fmt.Sprintf("_pragma=busy_timeout(%d)&_pragma=synchronous(FULL)&_pragma=fullfsync(ON)"+
	"&_pragma=wal_autocheckpoint(0)&_txlock=immediate", busyTimeout.Milliseconds())

// busyTimeout is how long another program may keep the file locked.
const busyTimeout = 10 * time.Second

// A process loses its POSIX locks on a file when any of its code closes that
// file, as os.ReadFile does. Linux has locks that stay. SQLite must be told to
// use them before it opens any database.
func init() { _, _ = sqlite.OFDLocking(true) }

func acquireDatabase(path string) (*database, error) {
	if path == inMemory {
		return openDatabase(inMemory)
	}
	path, err := canonical(path)
	if err != nil {
		return nil, fmt.Errorf("durable: %w", err)
	}

	databases.mu.Lock()
	defer databases.mu.Unlock()
	if db := databases.byPath[path]; db != nil {
		if db.present() == nil {
			db.stores++
			return db, nil
		}
		// The old connection would share its -wal and -shm files with the new.
		delete(databases.byPath, path)
		_ = db.close()
	}
	db, err := openDatabase(path)
	if err != nil {
		return nil, err
	}
	if databases.byPath == nil {
		databases.byPath = map[string]*database{}
	}
	databases.byPath[path] = db
	return db, nil
}

// canonical gives every spelling of a path one name, whether or not the file exists yet.
func canonical(path string) (string, error) {
	if path == "" {
		return "", errors.New(`no file name: give one such as "orders.db", or ":memory:"`)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return "", phrase.Errorf("%s is a folder or a device, not a file", path)
		}
		return filepath.EvalSymlinks(path)
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return "", phrase.Errorf("cannot create %s: %w", path, err)
	}
	return filepath.Join(folder, filepath.Base(path)), nil
}

func dataSource(path string) string {
	if path == inMemory {
		return inMemory
	}
	// As a URL, a name may hold ? and #.
	rooted := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	return (&url.URL{Scheme: "file", Path: rooted, RawQuery: connectionOptions}).String()
}

func openDatabase(path string) (*database, error) {
	handle, err := sql.Open("sqlite", dataSource(path))
	if err != nil {
		return nil, explain(path, err)
	}
	handle.SetMaxOpenConns(1)
	db := &database{path: path, sql: handle, stores: 1}
	if err := db.prepare(); err != nil {
		_ = db.closeFiles()
		return nil, explain(path, err)
	}
	return db, nil
}

func (db *database) prepare() (err error) {
	if db.path == inMemory {
		return db.adoptFile()
	}
	_, noWAL := os.Stat(db.path + "-wal") // before SQLite makes one
	// When several programs create a store at once, SQLite fails some without waiting.
	deadline := time.Now().Add(busyTimeout)
	for err = db.adoptFile(); isBusy(err) && time.Now().Before(deadline); err = db.adoptFile() {
		time.Sleep(5 * time.Millisecond)
	}
	if err != nil {
		return err
	}
	if db.identity, err = os.Stat(db.path); err != nil {
		return err
	}
	if err := db.runners.open(db.path + "-lock"); err != nil {
		return err
	}
	return db.openWAL(noWAL == nil)
}

// present fails once the file is removed or replaced, when a commit would
// succeed and be lost.
func (db *database) present() error {
	if db.identity == nil {
		return nil
	}
	if now, err := os.Stat(db.path); err != nil || !os.SameFile(now, db.identity) {
		return phrase.Errorf("%w: %s was removed or replaced; call durable.Open again", ErrClosed, db.path)
	}
	return nil
}

func (db *database) release() error {
	databases.mu.Lock()
	defer databases.mu.Unlock()
	if db.stores--; db.stores > 0 {
		return nil
	}
	if databases.byPath[db.path] == db {
		delete(databases.byPath, db.path)
	}
	return db.close()
}

func (db *database) close() error {
	err := db.do(func() error {
		db.queue.close()
		db.flushIfIdle()
		return db.closeFiles()
	})
	if errors.Is(err, ErrClosed) {
		return nil
	}
	return err
}

func (db *database) closeFiles() error {
	return errors.Join(db.sql.Close(), db.runners.close(), db.wal.close())
}

func (db *database) transact(body func(*sql.Tx) error) error {
	tx, err := db.sql.Begin()
	if err != nil {
		return err
	}
	if err := body(tx); err != nil {
		_ = tx.Rollback() // SQLite may have rolled back already
		return err
	}
	return tx.Commit()
}
