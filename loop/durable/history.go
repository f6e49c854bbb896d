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
	details     map[string]string
}

// A batch is what a workflow commits at once.
type batch struct {
	key         int64
	header      *header // nil if unchanged
	checkpoints []checkpoint
	starts      []start
	details     []detail
}

func (b *batch) rows() int { return len(b.checkpoints) + len(b.starts) + len(b.details) }

// size estimates what the batch adds to the log.
func (b *batch) size() int {
	size := pageSize
	for i := range b.checkpoints {
		size += len(b.checkpoints[i].result)
	}
	return size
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
		if err := db.loadRows(tx, h); err != nil {
			return err
		}
		return db.loadDetails(tx, h)
	})
}

func (db *database) loadDetails(tx *sql.Tx, h *history) error {
	if !db.current {
		if version, err := db.version(tx); version < 2 {
			return err
		}
	}
	var d detail
	h.details = map[string]string{}
	return db.scan(tx, &d, func(int64) { h.details[d.name] = d.value }, selectDetails, h.key)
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

// create adds a workflow that has no checkpoints yet, and gives it its key.
func (db *database) create(h *history) error {
	b := &batch{header: &h.header}
	for name, value := range h.details {
		b.details = append(b.details, detail{name, value})
	}
	if err := db.beforeWrite(b.size()); err != nil {
		return err
	}
	return db.transact(func(tx *sql.Tx) error {
		if err := tx.QueryRow(selectNewKey).Scan(&h.key); err != nil {
			return err
		}
		b.key = h.key
		return db.write(tx, b)
	})
}

// commit stores the batches, all or none.
func (db *database) commit(batches ...*batch) error {
	size := 0
	for _, b := range batches {
		size += b.size()
	}
	if err := db.beforeWrite(size); err != nil {
		return err
	}
	if b := batches[0]; len(batches) == 1 && b.header == nil && b.rows() == 1 && len(b.checkpoints) == 1 {
		// One statement is its own transaction.
		_, err := db.statements[insertCheckpoint].Exec(arguments(b.key, &b.checkpoints[0])...)
		return err
	}
	return db.transact(func(tx *sql.Tx) (err error) {
		for i := 0; i < len(batches) && err == nil; i++ {
			err = db.write(tx, batches[i])
		}
		return err
	})
}

func (db *database) write(tx *sql.Tx, b *batch) (err error) {
	add := func(query string, r row) {
		if err == nil {
			err = db.exec(tx, query, arguments(b.key, r)...)
		}
	}
	if b.header != nil {
		add(replaceHeader, b.header)
	}
	for i := range b.checkpoints {
		add(insertCheckpoint, &b.checkpoints[i])
	}
	for i := range b.starts {
		add(insertStart, &b.starts[i])
	}
	for i := range b.details {
		add(insertDetail, &b.details[i])
	}
	return err
}

func (db *database) forget(id string) error {
	db.clocks.Delete(id)
	if err := db.beforeWrite(pageSize); err != nil {
		return err
	}
	return db.transact(func(tx *sql.Tx) error {
		for _, query := range []string{deleteCheckpoints, deleteStarts, deleteDetails, deleteWorkflow} {
			if err := db.exec(tx, query, id); err != nil {
				return err
			}
		}
		return nil
	})
}
