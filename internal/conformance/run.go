package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// A verdict is how a program did as a cell.
type verdict int

const (
	passed  verdict = iota
	refused         // with an error, before it ran
	failed          // it panicked, exited or crashed, perhaps on finding a wrong value
	slow            // it reached the time limit
	wrong           // its output differs, and nothing said so
	skipped
)

var verdictNames = [...]string{"pass", "refused", "failed", "too slow", "silently wrong", "skipped"}

func (v verdict) String() string  { return verdictNames[v] }
func (v verdict) isFailure() bool { return v != passed && v != skipped }

type result struct {
	*program
	verdict verdict
	detail  string // its first line can stand alone
}

// runAll sends the result of each program as it ends.
func runAll(programs []*program, parallel int, limit time.Duration) <-chan result {
	results := make(chan result)
	go func() {
		defer close(results)
		var group errgroup.Group
		group.SetLimit(parallel)
		for _, p := range programs {
			group.Go(func() error {
				verdict, detail := p.run(limit)
				results <- result{p, verdict, detail}
				return nil
			})
		}
		_ = group.Wait() // none returns an error
	}()
	return results
}

func (p *program) run(limit time.Duration) (verdict, string) {
	if p.skip != "" {
		return skipped, p.skip
	}
	self, err := os.Executable()
	if err != nil {
		return failed, err.Error()
	}
	scratch, err := os.MkdirTemp("", "conformance")
	if err != nil {
		return failed, err.Error()
	}
	defer os.RemoveAll(scratch)

	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	input, _ := json.Marshal(job{p.cells, p.stdoutOnly}) // strings always encode
	var output, complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, self)
	cmd.Dir, cmd.Env = cmp.Or(p.dir, scratch), append(os.Environ(), childVariable+"=1")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), &output, &complaint
	err = cmd.Run()

	difference := p.difference(output.String())
	switch {
	case err == nil && difference == "":
		return passed, ""
	case err == nil:
		return wrong, difference
	case ctx.Err() != nil:
		return slow, "still running after " + limit.String()
	case cmd.ProcessState.ExitCode() == statusRefused:
		return refused, complaint.String()
	}
	return failed, cmp.Or(complaint.String(), err.Error()+"\n") + difference
}

// difference describes the first line at which output is not what p wants, if there is one.
func (p *program) difference(output string) string {
	if p.judge != nil {
		return p.judge(output)
	}
	want := p.want
	if p.normalise != nil {
		output, want = p.normalise(output), p.normalise(want)
	}
	for line := 1; output != want; line++ {
		gotLine, wantLine := firstLine(output), firstLine(want)
		if gotLine != wantLine {
			return fmt.Sprintf("line %d is %.300q, want %.300q", line, gotLine, wantLine)
		}
		output, want = output[len(gotLine):], want[len(wantLine):]
	}
	return ""
}

// firstLine includes the newline.
func firstLine(text string) string {
	return strings.SplitAfterN(text, "\n", 2)[0]
}
