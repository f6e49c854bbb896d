package durable

import (
	"database/sql"
	"os"

	"github.com/loopbook/loopbook/internal/phrase"
)

// SQLite commits to a write-ahead log, FILE-wal, and people copy FILE alone.
// So the log is flushed into the file whenever no workflow runs. While one does,
// the file carries a mark that says it is incomplete, and the log's first commit
// takes the mark away: it shows only if the log is missing.
type wal struct {
	marked  bool
	written int      // bytes since the last flush, roughly
	index   *os.File // see holdWALIndex
}

const (
	pageSize = 4096
	maxWAL   = 1000 * pageSize // SQLite's own default

	setMark   = `UPDATE wal SET incomplete = 1`
	clearMark = `UPDATE wal SET incomplete = 0 WHERE incomplete`
	flushWAL  = `PRAGMA wal_checkpoint(PASSIVE)` // waits for no reader
)

// beforeWrite readies the file for a commit of about size bytes.
func (db *database) beforeWrite(size int) error {
	if err := db.present(); err != nil || db.path == inMemory {
		return err
	}
	if db.wal.written += size; db.wal.marked && db.wal.written < maxWAL {
		return nil
	}
	if !db.current {
		if err := db.transact(db.migrate); err != nil {
			return err
		}
	}
	for _, statement := range []string{setMark, flushWAL, clearMark} {
		if _, err := db.sql.Exec(statement); err != nil {
			return err
		}
	}
	db.wal.marked, db.wal.written = true, size
	return nil
}

// flushIfIdle makes the file complete, unless a workflow is running. A failure
// loses nothing: the log keeps its commits, and the file its mark.
func (db *database) flushIfIdle() {
	if db.path == inMemory || db.runners.anyHere() {
		return
	}
	db.wal.marked = false // another process may flush from now on
	if !db.runners.anyElsewhere() && db.present() == nil {
		_, _ = db.sql.Exec(flushWAL)
	}
}

// openWAL refuses a file whose log is missing.
func (db *database) openWAL(found bool) error {
	marked, err := db.showsMark(db.sql)
	if marked {
		// With the write lock held, a mark cannot be one that its process is about to clear.
		err = db.transact(func(tx *sql.Tx) error {
			if marked, err := db.showsMark(tx); !marked || db.runners.anyElsewhere() {
				return err
			}
			if !found {
				return phrase.Errorf("%w: %s was copied or moved without %[2]s-wal, which holds its latest checkpoints; put that file beside it. "+
					"If it is lost, make an empty file of that name, and the steps that it held will run again", ErrDamaged, db.path)
			}
			_, err := tx.Exec(clearMark) // its process died before it could
			return err
		})
	}
	if err != nil {
		return err
	}
	db.flushIfIdle()
	db.wal.index = holdWALIndex(db.path + "-shm")
	return nil
}

func (db *database) showsMark(q querier) (marked bool, err error) {
	if version, err := db.version(q); version < 2 {
		return false, err
	}
	if err := q.QueryRow(`SELECT incomplete FROM wal`).Scan(&marked); err != nil {
		return false, unreadable(db.path, err)
	}
	return marked, nil
}

func (w *wal) close() error {
	if w.index == nil {
		return nil
	}
	return w.index.Close()
}
