package durable

import (
	"database/sql"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"strings"
)

// The words of the scheme, status, kind and outcome columns.
const (
	schemeOrdered = "ordered"
	schemeCounter = "counter"

	statusUnfinished = "unfinished"
	statusDone       = "done"
	statusFailed     = "failed"
	statusCancelled  = "cancelled"
	statusRunning    = "running" // listed, never stored: a kill could not take it back

	kindStep  = "step"
	kindTimer = "timer"
)

// A header is a row of workflows. Times are Unix nanoseconds.
type header struct {
	id, scheme, status string
	failure            string
	checkpoints        int64 // how many there were when the row was written
	began, updated     int64
}

// A checkpoint is one thing that happened to a workflow from outside: a step
// ended, or a timer fired.
type checkpoint struct {
	position     int64 // its place in the order of completions, from 1
	kind         string
	number       int64 // steps and timers are counted apart, from 1
	name         string
	follows      int64 // how many checkpoints the code had been given when it began this
	outcome      string
	interrupted  int64  // how many cancellations reached the step before it ended
	result       string // JSON: the value, or the error
	attempts     int64
	began, ended int64
}

// A start says that a step was under way.
type start struct {
	number          int64
	name            string
	follows         int64
	began, deadline int64
}

// A detail is something else that a replay needs. Its name says what: the
// clock's reading at the start, the exact parts of a result, or an answer of errors.Is.
type detail struct{ name, value string }

const clockDetail = "clock"

func exactDetail(step int64) string { return fmt.Sprintf("step %d result", step) }

// A row lists its fields in the order of its table's columns, as *string and *int64.
type row interface{ fields() []any }

func (h *header) fields() []any {
	return []any{&h.id, &h.scheme, &h.status, &h.failure, &h.checkpoints, &h.began, &h.updated}
}

func (c *checkpoint) fields() []any {
	return []any{&c.position, &c.kind, &c.number, &c.name, &c.follows, &c.outcome,
		&c.interrupted, &c.result, &c.attempts, &c.began, &c.ended}
}

func (s *start) fields() []any {
	return []any{&s.number, &s.name, &s.follows, &s.began, &s.deadline}
}

func (d *detail) fields() []any { return []any{&d.name, &d.value} }

const (
	headerColumns     = `key, id, scheme, status, error, checkpoints, began, updated, checksum`
	checkpointColumns = `workflow, position, kind, number, name, follows, outcome, interrupted, result, attempts, began, ended, checksum`
	startColumns      = `workflow, number, name, follows, began, deadline, checksum`
	detailColumns     = `workflow, name, value, checksum`

	selectWorkflows   = `SELECT ` + headerColumns + ` FROM workflows ORDER BY key`
	selectWorkflow    = `SELECT ` + headerColumns + ` FROM workflows WHERE id = ?`
	selectCheckpoints = `SELECT ` + checkpointColumns + ` FROM checkpoints WHERE workflow = ? ORDER BY position`
	selectStarts      = `SELECT ` + startColumns + ` FROM starts WHERE workflow = ? ORDER BY number`
	selectDetails     = `SELECT ` + detailColumns + ` FROM details WHERE workflow = ?`
	selectNewKey      = `SELECT coalesce(max(key), 0) + 1 FROM workflows`

	replaceHeader    = `REPLACE INTO workflows (` + headerColumns + `) VALUES (?,?,?,?,?,?,?,?,?)`
	insertCheckpoint = `INSERT INTO checkpoints (` + checkpointColumns + `) VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?)`
	insertStart      = `INSERT INTO starts (` + startColumns + `) VALUES (?,?,?,?,?,?,?)`
	insertDetail     = `INSERT INTO details (` + detailColumns + `) VALUES (?,?,?,?)`

	deleteCheckpoints = `DELETE FROM checkpoints WHERE workflow = (SELECT key FROM workflows WHERE id = ?)`
	deleteStarts      = `DELETE FROM starts WHERE workflow = (SELECT key FROM workflows WHERE id = ?)`
	deleteDetails     = `DELETE FROM details WHERE workflow = (SELECT key FROM workflows WHERE id = ?)`
	deleteWorkflow    = `DELETE FROM workflows WHERE id = ?`
)

// checksum guards values, which SQLite does not: it would return a flipped bit as it stands.
func checksum(key int64, fields []any) int64 {
	data := binary.BigEndian.AppendUint64(make([]byte, 0, 256), uint64(key))
	for _, field := range fields {
		switch field := field.(type) {
		case *int64:
			data = binary.BigEndian.AppendUint64(data, uint64(*field))
		case *string:
			data = binary.BigEndian.AppendUint64(data, uint64(len(*field)))
			data = append(data, *field...)
		}
	}
	return int64(crc32.ChecksumIEEE(data))
}

// arguments lists a row's columns: its workflow's key, its fields, their checksum.
func arguments(key int64, r row) []any {
	fields := r.fields()
	values := append(make([]any, 0, len(fields)+2), key)
	for _, field := range fields {
		switch field := field.(type) {
		case *int64:
			values = append(values, *field)
		case *string:
			values = append(values, *field)
		}
	}
	return append(values, checksum(key, fields))
}

// scan reads each row of a query into r, verifies it, and calls visit with its key.
func (db *database) scan(tx *sql.Tx, r row, visit func(key int64), query string, args ...any) error {
	statement, err := db.in(tx, query)
	if err != nil {
		return err
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()

	var key, sum int64
	fields := r.fields()
	targets := append(append([]any{&key}, fields...), &sum)
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return damaged(db.path, err.Error())
		}
		if sum != checksum(key, fields) {
			kind := strings.TrimPrefix(fmt.Sprintf("%T", r), "*durable.")
			return damaged(db.path, fmt.Sprintf("a %s of workflow number %d fails its checksum", kind, key))
		}
		visit(key)
	}
	return rows.Err()
}
