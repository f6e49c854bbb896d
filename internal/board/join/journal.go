package join

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/loopbook/loopbook/internal/board/report"
)

// A Journal is the path of a file that all of a learner's kernels append to. Its
// first line is the learner's random ID, and each other line is an event.
type Journal string

const (
	batchBytes   = report.MaxBatch / 8 // how much of a journal is sent at once, give or take an event
	journalBytes = 64 << 20            // which only a cell that calls a check in an endless loop reaches
)

const journalVariable = "LOOPBOOK_JOURNAL"

// Variable is the NAME=value pair that has a worker record in j.
func (j Journal) Variable() string { return journalVariable + "=" + string(j) }

// RecordAsTold has this worker record in the journal that its kernel named, if any.
// The programs that a cell starts do not inherit that.
func RecordAsTold() error {
	if j := Journal(os.Getenv(journalVariable)); j != "" {
		// A full disk must not fail a cell.
		report.Record = func(e report.Event) { _ = j.Record(e) }
	}
	return os.Unsetenv(journalVariable)
}

// Record appends an event. It does not wait for any network.
func (j Journal) Record(e report.Event) error {
	if j.size() > journalBytes {
		return errors.New("the journal is full")
	}
	e.At = time.Now().UTC()
	line, err := json.Marshal(e.Clean())
	if err != nil {
		return err
	}
	file, err := j.open()
	if err != nil {
		return err
	}
	// The first newline ends any line that a full disk cut short.
	_, err = file.WriteString("\n" + string(line) + "\n")
	return errors.Join(err, file.Close())
}

// open starts the journal if need be. Should two processes do so at once, the first ID stands.
func (j Journal) open() (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(string(j)), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(string(j), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if j.size() == 0 {
		if _, err := file.WriteString(rand.Text() + "\n"); err != nil {
			return nil, errors.Join(err, file.Close())
		}
	}
	return file, nil
}

func (j Journal) size() int64 {
	info, err := os.Stat(string(j))
	if err != nil {
		return 0
	}
	return info.Size()
}

// read returns the whole lines that follow the offset from.
func (j Journal) read(from int64) (report.Batch, error) {
	batch := report.Batch{From: from, To: from}
	file, err := j.open()
	if err != nil {
		return batch, err
	}
	defer file.Close()
	size := j.size()
	id, err := bufio.NewReader(io.NewSectionReader(file, 0, size)).ReadString('\n')
	if err != nil {
		return batch, err
	}
	batch.Learner = strings.TrimSpace(id)
	for lines := bufio.NewReader(io.NewSectionReader(file, from, max(size-from, 0))); !batch.More; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			break
		}
		var e report.Event
		if json.Unmarshal(line, &e) == nil {
			batch.Events = append(batch.Events, e)
		}
		batch.To += int64(len(line))
		batch.More = batch.To-from > batchBytes && batch.To < size
	}
	return batch, nil
}
