// Package join is a learner's side of a board. The worker that runs cells only
// appends to a journal on disk, and the kernel's own process sends that on. So no
// cell waits for the board, and what the board has missed outlives the kernel.
package join

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/loopbook/loopbook/internal/board/report"
)

// The environment variables that join a kernel to a board.
const (
	URLVariable  = "LOOPBOOK_JOIN"
	NameVariable = "LOOPBOOK_NAME"
)

const (
	pollInterval  = 100 * time.Millisecond
	retryInterval = 2 * time.Second
	heartbeat     = 10 * time.Second
	patience      = 10 * time.Second
)

// A Refusal is a failure that waiting will not mend.
type Refusal struct{ error }

// A Member is one learner in one room.
type Member struct {
	URL, Name string
	Journal   Journal

	have int64 // how much of the journal the board has
	read int64 // how large the journal was when it was last sent whole
}

// New returns the member whose journal is kept under cache. The same name and
// room's code give the same journal, even if the board has moved.
func New(address, name, cache string) (*Member, error) {
	address = strings.TrimSpace(address)
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || strings.Trim(u.Path, "/") == "" {
		return nil, fmt.Errorf("%q is not a board's address; copy it from the board, with the room's code at its end", address)
	}
	u.Path, u.RawQuery, u.Fragment = strings.TrimRight(u.Path, "/"), "", ""
	if name, err = report.CleanName(name); err != nil {
		return nil, err
	}
	key := sha256.Sum256([]byte(strings.ToLower(path.Base(u.Path) + "/" + name)))
	return &Member{URL: u.String(), Name: name, Journal: Journal(filepath.Join(cache, "boards", fmt.Sprintf("%.8x.jsonl", key)))}, nil
}

// Run sends the journal as it grows, until ctx ends. Of a learner's kernels, one
// does this at a time. warn hears of the first of each run of failures.
func (m *Member) Run(ctx context.Context, warn func(error)) {
	turn := flock.New(string(m.Journal) + ".lock")
	defer turn.Close()
	if file, err := m.Journal.open(); err == nil {
		_ = file.Close() // it was opened only to make the lock's folder
	}
	// Where files cannot be locked, all kernels send, and the board drops the repeats.
	_, _ = turn.TryLockContext(ctx, 2*pollInterval)

	var tried time.Time
	var failure error
	for poll := time.Tick(pollInterval); ctx.Err() == nil; {
		due := time.Since(tried) >= heartbeat || m.Journal.size() != m.read
		if failure != nil {
			due = time.Since(tried) >= retryInterval
		}
		if due {
			err := m.Send(ctx)
			if err != nil && failure == nil && ctx.Err() == nil {
				warn(err)
			}
			tried, failure = time.Now(), err
		}
		select {
		case <-ctx.Done():
		case <-poll:
		}
	}
	if turn.Locked() && failure == nil && m.Journal.size() != m.read {
		last, cancel := context.WithTimeout(context.WithoutCancel(ctx), 300*time.Millisecond)
		defer cancel()
		_ = m.Send(last) // else the next kernel sends it
	}
}

// Send brings the board up to date.
func (m *Member) Send(ctx context.Context) error {
	for {
		size := m.Journal.size()
		batch, err := m.Journal.read(m.have)
		if err != nil {
			return Refusal{fmt.Errorf("cannot keep what the board is to be told: %w; set LOOPBOOK_CACHE to a folder that you may write to", err)}
		}
		batch.Name, batch.Now = m.Name, time.Now().UTC()
		have, err := m.post(ctx, batch)
		if err != nil {
			return err
		}
		if m.have = have; have == batch.To && !batch.More {
			m.read = size
			return nil
		}
		if have == batch.From {
			return errors.New("the board took nothing of what was sent")
		}
	}
}

func (m *Member) post(ctx context.Context, batch report.Batch) (have int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	body, err := json.Marshal(batch)
	if err != nil {
		return 0, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, m.URL+"/reports?learner="+url.QueryEscape(batch.Learner), bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, fmt.Errorf("the board at %s does not answer: %w", m.URL, errors.Unwrap(err))
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(response.Body, 300)) // a short read fails below
	var receipt report.Receipt
	switch {
	case json.Unmarshal(text, &receipt) == nil && receipt.Have != nil && *receipt.Have >= 0:
		return *receipt.Have, nil
	case response.StatusCode == http.StatusForbidden:
		return 0, Refusal{fmt.Errorf("%s says: %s", m.URL, bytes.TrimSpace(text))}
	case response.StatusCode == http.StatusTooManyRequests:
		return 0, fmt.Errorf("%s says: %s", m.URL, bytes.TrimSpace(text))
	}
	return 0, fmt.Errorf("%s answers %q, and not with a board's receipt", m.URL, response.Status)
}
