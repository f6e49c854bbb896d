package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"time"
)

// plain does each job for a compiled program that has no host.
type plain struct{}

func (plain) Stopped() <-chan struct{} { return nil }
func (plain) Exit()                    { runtime.Goexit() }
func (plain) Owner() any               { return nil }
func (plain) Adopt(any)                {}

func (plain) FuncName(any) string               { return "" }
func (plain) Caller() (Position, bool)          { return compiledCaller() }
func (plain) Recovered(value any) (any, string) { return value, "" }

func (plain) Warn(message string)                 { fmt.Fprintln(os.Stderr, message) }
func (p plain) Unhandled(message string, _ error) { p.Warn(message) }

// Tap hears nothing: os.Stdout is a file, with no place to listen in.
func (plain) Tap(io.Writer, bool) (restore func()) { return func() {} }

// Limit cannot stop f. It leaves it running.
func (plain) Limit(d time.Duration, f func()) error {
	ended := make(chan error, 1)
	go func() {
		err := errors.New("its goroutine exited")
		defer func() {
			if value := recover(); value != nil {
				err = fmt.Errorf("panic: %v", value)
			}
			ended <- err
		}()
		f()
		err = nil
	}()
	select {
	case err := <-ended:
		return err
	case <-time.After(d):
		return context.DeadlineExceeded
	}
}
