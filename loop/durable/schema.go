package durable

import (
	"database/sql"
	"fmt"
	"os"
	"strings"
)

const (
	applicationID = 0x4c4f4f50 // "LOOP"
	schemaVersion = 1
)

// The columns are described in docs/durable.md.
const schema = `
CREATE TABLE workflows (
	key         INTEGER PRIMARY KEY,
	id          TEXT NOT NULL UNIQUE,
	scheme      TEXT NOT NULL,
	status      TEXT NOT NULL,
	error       TEXT NOT NULL,
	checkpoints INTEGER NOT NULL,
	began       INTEGER NOT NULL,
	updated     INTEGER NOT NULL,
	checksum    INTEGER NOT NULL
) STRICT;

CREATE TABLE checkpoints (
	workflow    INTEGER NOT NULL,
	position    INTEGER NOT NULL,
	kind        TEXT NOT NULL,
	number      INTEGER NOT NULL,
	name        TEXT NOT NULL,
	follows     INTEGER NOT NULL,
	outcome     TEXT NOT NULL,
	interrupted INTEGER NOT NULL,
	result      TEXT NOT NULL,
	attempts    INTEGER NOT NULL,
	began       INTEGER NOT NULL,
	ended       INTEGER NOT NULL,
	checksum    INTEGER NOT NULL,
	PRIMARY KEY (workflow, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE starts (
	workflow    INTEGER NOT NULL,
	number      INTEGER NOT NULL,
	name        TEXT NOT NULL,
	follows     INTEGER NOT NULL,
	began       INTEGER NOT NULL,
	deadline    INTEGER NOT NULL,
	checksum    INTEGER NOT NULL,
	PRIMARY KEY (workflow, number)
) STRICT, WITHOUT ROWID;
`

// adoptFile makes sure that the file is a sound store, and makes an empty file
// into one. It writes nothing to a file that it refuses.
func (db *database) adoptFile() error {
	// SQLite would take a file of one byte for an empty one, and overwrite it.
	if info, err := os.Stat(db.path); err == nil && info.Size() == 1 {
		return notADatabase(db.path)
	}
	empty, err := db.identify(db.sql)
	if err != nil {
		return err
	}
	if empty {
		err = db.transact(db.createTables)
	} else {
		err = db.checkPages()
	}
	if err != nil {
		return err
	}
	if err := db.prepareStatements(); err != nil {
		return err
	}
	_, err = db.sql.Exec(`PRAGMA journal_mode = WAL`)
	return err
}

type querier interface {
	QueryRow(query string, args ...any) *sql.Row
}

func (db *database) identify(q querier) (empty bool, err error) {
	var application, version, objects int
	err = q.QueryRow(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&application, &version, &objects)
	switch {
	case err != nil:
		return false, err
	case application == 0 && version == 0 && objects == 0:
		return true, nil
	case application != applicationID:
		return false, fmt.Errorf("%w: %s is another program's database; choose another file name", ErrForeign, db.path)
	case version > schemaVersion:
		return false, fmt.Errorf("%w: %s has schema version %d, and this program reads version %d; upgrade it",
			ErrNewer, db.path, version, schemaVersion)
	case version < 1:
		return false, damaged(db.path, "it has no schema version")
	}
	return false, nil
}

func (db *database) createTables(tx *sql.Tx) error {
	// Another process may have got here first.
	if empty, err := db.identify(tx); !empty {
		return err
	}
	_, err := tx.Exec(fmt.Sprintf("%s PRAGMA application_id = %d; PRAGMA user_version = %d;",
		schema, applicationID, schemaVersion))
	return err
}

// checkPages finds broken structure, into which a write could spread the damage.
// A changed value is left for its row's checksum to find.
func (db *database) checkPages() error {
	var verdict string
	if err := db.sql.QueryRow(`PRAGMA integrity_check(1)`).Scan(&verdict); err != nil {
		return err
	}
	if verdict != "ok" {
		return damaged(db.path, strings.Join(strings.Fields(verdict), " "))
	}
	return nil
}

// prepareStatements also finds a table or a column that has gone.
func (db *database) prepareStatements() (err error) {
	db.statements = map[string]*sql.Stmt{}
	for _, query := range []string{
		selectWorkflows, selectWorkflow, selectCheckpoints, selectStarts, selectNewKey,
		replaceHeader, insertCheckpoint, insertStart, deleteCheckpoints, deleteStarts, deleteWorkflow,
	} {
		if db.statements[query], err = db.sql.Prepare(query); err != nil {
			return damaged(db.path, err.Error())
		}
	}
	return nil
}

func (db *database) in(tx *sql.Tx, query string) *sql.Stmt { return tx.Stmt(db.statements[query]) }
