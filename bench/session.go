package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/loopbook/loopbook/internal/jupyter"
	"github.com/loopbook/loopbook/kernel/wire"
)

// A session is a running subject. After its first error its methods do nothing.
type session struct {
	*subject
	kernel *jupyter.Kernel
	dir    string
	err    error
}

func (s *subject) start() *session {
	n := &session{subject: s}
	if n.dir, n.err = os.MkdirTemp("", "bench"); n.err == nil {
		// IPython's history goes to a scratch folder, not the user's.
		n.kernel, n.err = jupyter.Start(s.argv, append([]string{"IPYTHONDIR=" + filepath.Join(n.dir, "ipython")}, s.env...), n.dir)
	}
	return n
}

func (s *session) close() {
	if s.kernel != nil {
		_ = s.kernel.Shutdown() // it is killed if it does not end
	}
	_ = os.RemoveAll(s.dir)
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func median(figures []float64) float64 {
	if len(figures) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(figures))[len(figures)/2]
}

// run returns the milliseconds from sending a cell until both its reply and its idle status are here.
func (s *session) run(code string) float64 { return s.runExpecting(code, "ok") }

func (s *session) runExpecting(code, status string) float64 {
	if s.err != nil {
		return 0
	}
	began := time.Now()
	id, err := s.kernel.Submit(code)
	var reply *wire.Message
	if err == nil {
		reply, _, err = s.kernel.Collect(id)
	}
	took := milliseconds(time.Since(began))
	var content struct{ Status, Evalue string }
	if s.decode(reply, err, &content); s.err == nil && content.Status != status {
		s.err = fmt.Errorf("%.40q ended with the status %s: %.100s", code, content.Status, content.Evalue)
	}
	return took
}

func (s *session) decode(reply *wire.Message, err error, content any) {
	if s.err = err; err == nil {
		s.err = json.Unmarshal(reply.Content, content)
	}
}

func (s *session) complete(code string) float64 {
	if s.err != nil {
		return 0
	}
	began := time.Now()
	reply, err := s.kernel.Shell.Request("complete_request", map[string]any{"code": code, "cursor_pos": len(code)})
	took := milliseconds(time.Since(began))
	var content struct{ Matches []string }
	if s.decode(reply, err, &content); s.err == nil && len(content.Matches) == 0 {
		s.err = fmt.Errorf("%q has no completions", code)
	}
	return took
}

// stop starts a cell, and returns the milliseconds from Stop to the cell's end.
func (s *session) stop(code string) float64 {
	if s.err != nil {
		return 0
	}
	id, err := s.kernel.Submit(code)
	time.Sleep(100 * time.Millisecond)
	began := time.Now()
	if err == nil {
		_, err = s.kernel.Control.Request("interrupt_request", struct{}{})
	}
	if err == nil {
		_, _, err = s.kernel.Collect(id)
	}
	s.err = err
	return milliseconds(time.Since(began))
}

// usage returns the resident memory and CPU time of the kernel and its descendants.
func (s *session) usage() (mebibytes, cpuMilliseconds float64) {
	if s.err != nil {
		return 0, 0
	}
	for family := []*process.Process{{Pid: int32(s.kernel.Cmd.Process.Pid)}}; len(family) > 0; family = family[1:] {
		memory, err := family[0].MemoryInfo()
		if s.err = err; err != nil {
			break
		}
		times, err := family[0].Times()
		if s.err = err; err != nil {
			break
		}
		mebibytes += float64(memory.RSS) / (1 << 20)
		cpuMilliseconds += (times.User + times.System) * 1000
		children, _ := family[0].Children() // having none is an error to it
		family = append(family, children...)
	}
	return mebibytes, cpuMilliseconds
}
