package durable

import (
	"context"
	"database/sql"
	"fmt"
)

// A history is all that the store knows of one workflow.
type history struct {
	key         int64 // 0 if the store has never heard of it
	header      header
	checkpoints []checkpoint
	starts      []start
}

// A batch is what a workflow commits at once.
type batch struct {
	key         int64
	header      *header // nil if unchanged
	checkpoints []checkpoint
	starts      []start
}

// snapshot reads one state of the file, whatever other processes commit meanwhile.
func (db *database) snapshot(read func(*sql.Tx) error) error {
	if err := db.present(); err != nil {
		return err
	}
	tx, err := db.sql.BeginTx(context.Background(), &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	return read(tx)
}

func (db *database) load(id string, h *history) error {
	return db.snapshot(func(tx *sql.Tx) error {
		err := db.scan(tx, &h.header, func(key int64) { h.key = key }, selectWorkflow, id)
		if err != nil || h.key == 0 {
			return err
		}
		return db.loadRows(tx, h)
	})
}

func (db *database) loadRows(tx *sql.Tx, h *history) error {
	var c checkpoint
	if err := db.scan(tx, &c, func(int64) { h.checkpoints = append(h.checkpoints, c) }, selectCheckpoints, h.key); err != nil {
		return err
	}
	var s start
	if err := db.scan(tx, &s, func(int64) { h.starts = append(h.starts, s) }, selectStarts, h.key); err != nil {
		return err
	}
	if missing := h.firstMissing(); missing > 0 {
		return damaged(db.path, fmt.Sprintf("checkpoint %d of workflow %q is missing", missing, h.header.id))
	}
	return nil
}

func (h *history) firstMissing() int64 {
	next := int64(1)
	for i := range h.checkpoints {
		if h.checkpoints[i].position != next {
			return next
		}
		next++
	}
	if next <= h.header.checkpoints {
		return next
	}
	return 0
}

// lastTime is the latest moment that the history mentions.
func (h *history) lastTime() int64 {
	last := h.header.updated
	if n := len(h.checkpoints); n > 0 {
		last = max(last, h.checkpoints[n-1].ended)
	}
	for _, s := range h.starts {
		last = max(last, s.began)
	}
	return last
}

// enter adds a workflow that has only a header so far, and gives it its key.
func (db *database) enter(h *history) error {
	return db.transact(func(tx *sql.Tx) error {
		if err := db.in(tx, selectNewKey).QueryRow().Scan(&h.key); err != nil {
			return err
		}
		return db.write(tx, &batch{key: h.key, header: &h.header})
	})
}

func (db *database) commit(b *batch) error {
	if err := db.present(); err != nil {
		return err
	}
	if b.header == nil && len(b.starts) == 0 && len(b.checkpoints) == 1 {
		// One statement is its own transaction.
		_, err := db.statements[insertCheckpoint].Exec(arguments(b.key, &b.checkpoints[0])...)
		return err
	}
	return db.transact(func(tx *sql.Tx) error { return db.write(tx, b) })
}

func (db *database) write(tx *sql.Tx, b *batch) error {
	if b.header != nil {
		if _, err := db.in(tx, replaceHeader).Exec(arguments(b.key, b.header)...); err != nil {
			return err
		}
	}
	add := db.in(tx, insertCheckpoint)
	for i := range b.checkpoints {
		if _, err := add.Exec(arguments(b.key, &b.checkpoints[i])...); err != nil {
			return err
		}
	}
	for i := range b.starts {
		if _, err := db.in(tx, insertStart).Exec(arguments(b.key, &b.starts[i])...); err != nil {
			return err
		}
	}
	return nil
}

func (db *database) forget(id string) error {
	db.clocks.Delete(id)
	if err := db.present(); err != nil {
		return err
	}
	return db.transact(func(tx *sql.Tx) error {
		for _, query := range []string{deleteCheckpoints, deleteStarts, deleteWorkflow} {
			if _, err := db.in(tx, query).Exec(id); err != nil {
				return err
			}
		}
		return nil
	})
}
