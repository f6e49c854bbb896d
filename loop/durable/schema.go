package durable

import (
	"database/sql"
	"fmt"
	"os"
	"strings"

	"github.com/loopbook/loopbook/internal/phrase"
)

const (
	applicationID = 0x4c4f4f50 // "LOOP"
	schemaVersion = 2
)

// migrations[v] takes a file from version v to the next, and an empty file has
// version 0. The columns are described in docs/durable.md.
var migrations = [schemaVersion]string{`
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
`, `
CREATE TABLE details (
	workflow    INTEGER NOT NULL,
	name        TEXT NOT NULL,
	value       TEXT NOT NULL,
	checksum    INTEGER NOT NULL,
	PRIMARY KEY (workflow, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE wal (incomplete INTEGER NOT NULL) STRICT;
INSERT INTO wal VALUES (0);
`}

// adoptFile makes sure that the file is a sound store, and makes an empty file
// into one. It writes nothing to a file that it refuses. An older version is
// left for the first write to migrate.
func (db *database) adoptFile() error {
	// SQLite would take a file of one byte for an empty one, and overwrite it.
	if info, err := os.Stat(db.path); err == nil && info.Size() == 1 {
		return notADatabase(db.path)
	}
	version, err := db.version(db.sql)
	if err != nil {
		return err
	}
	if version == 0 {
		err = db.transact(db.migrate)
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

// version returns the file's schema version, if it is a store that we can read.
func (db *database) version(q querier) (int, error) {
	var application, version, objects int
	err := q.QueryRow(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&application, &version, &objects)
	switch {
	case err != nil:
		return 0, err
	case application == 0 && version == 0 && objects == 0:
		return 0, nil
	case application != applicationID:
		return 0, phrase.Errorf("%w: %s is another program's database; choose another file name", ErrForeign, db.path)
	case version > schemaVersion:
		return 0, phrase.Errorf("%w: %s has schema version %d, and this program reads up to version %d; upgrade it",
			ErrNewer, db.path, version, schemaVersion)
	case version < 1:
		return 0, damaged(db.path, "it has no schema version")
	}
	db.current = version == schemaVersion
	return version, nil
}

func (db *database) migrate(tx *sql.Tx) error {
	version, err := db.version(tx) // another process may have got here first
	if err != nil || version == schemaVersion {
		return err
	}
	_, err = tx.Exec(fmt.Sprintf("%s PRAGMA application_id = %d; PRAGMA user_version = %d;",
		strings.Join(migrations[version:], ""), applicationID, schemaVersion))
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
	queries := []string{
		selectWorkflows, selectWorkflow, selectCheckpoints, selectStarts,
		replaceHeader, insertCheckpoint, insertStart, deleteCheckpoints, deleteStarts, deleteWorkflow,
	}
	if _, err := db.version(db.sql); err != nil {
		return err
	} else if db.current {
		queries = append(queries, selectDetails, insertDetail, deleteDetails)
	}
	for _, query := range queries {
		if db.statements[query], err = db.sql.Prepare(query); err != nil {
			return unreadable(db.path, err)
		}
	}
	return nil
}

// in returns a statement for use in tx. It is prepared on the spot if the
// file has gained its table since it was opened.
func (db *database) in(tx *sql.Tx, query string) (*sql.Stmt, error) {
	if statement := db.statements[query]; statement != nil {
		return tx.Stmt(statement), nil
	}
	statement, err := tx.Prepare(query)
	if err != nil {
		return nil, unreadable(db.path, err)
	}
	return statement, nil
}

func (db *database) exec(tx *sql.Tx, query string, args ...any) error {
	statement, err := db.in(tx, query)
	if err == nil {
		_, err = statement.Exec(args...)
	}
	return err
}
