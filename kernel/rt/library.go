package rt

import (
	"context"
	"fmt"
	"log"
	"os"
	"sync"
	"time"

	"github.com/loopbook/loopbook/kernel/packages/shim/native"
)

// Replacement returns what a cell calls in place of a library function or
// method, by its full name, or nil. It takes its arguments in the same way.
func Replacement(name string) any { return replacements()[name] }

var replacements = sync.OnceValue(func() map[string]any {
	return map[string]any{
		// These reach the console.
		"fmt.Print":   func(a ...any) (int, error) { return fmt.Fprint(standardFile{os.Stdout}, a...) },
		"fmt.Printf":  func(f string, a ...any) (int, error) { return fmt.Fprintf(standardFile{os.Stdout}, f, a...) },
		"fmt.Println": func(a ...any) (int, error) { return fmt.Fprintln(standardFile{os.Stdout}, a...) },
		"fmt.Scan":    func(a ...any) (int, error) { return fmt.Fscan(standardFile{os.Stdin}, a...) },
		"fmt.Scanf":   func(f string, a ...any) (int, error) { return fmt.Fscanf(standardFile{os.Stdin}, f, a...) },
		"fmt.Scanln":  func(a ...any) (int, error) { return fmt.Fscanln(standardFile{os.Stdin}, a...) },

		"(*os.File).Close":       standardFile.Close,
		"(*os.File).Read":        standardFile.Read,
		"(*os.File).ReadFrom":    standardFile.ReadFrom,
		"(*os.File).Write":       standardFile.Write,
		"(*os.File).WriteString": standardFile.WriteString,
		"(*os.File).WriteTo":     standardFile.WriteTo,

		// These end the cell, not the process.
		"os.Exit":               exit,
		"syscall.Exit":          exit,
		"log.Fatal":             func(a ...any) { fatal(log.Default(), fmt.Sprint(a...)) },
		"log.Fatalf":            func(f string, a ...any) { fatal(log.Default(), fmt.Sprintf(f, a...)) },
		"log.Fatalln":           func(a ...any) { fatal(log.Default(), fmt.Sprintln(a...)) },
		"(*log.Logger).Fatal":   func(l *log.Logger, a ...any) { fatal(l, fmt.Sprint(a...)) },
		"(*log.Logger).Fatalf":  func(l *log.Logger, f string, a ...any) { fatal(l, fmt.Sprintf(f, a...)) },
		"(*log.Logger).Fatalln": func(l *log.Logger, a ...any) { fatal(l, fmt.Sprintln(a...)) },

		// These can be stopped.
		"time.Sleep":             sleep,
		"(*sync.Cond).Wait":      waitCond,
		"(sync.Locker).Lock":     lockLocker,
		"(sync.Locker).Unlock":   unlockLocker,
		"(*sync.Mutex).Lock":     lockMutex,
		"(*sync.Mutex).Unlock":   unlockMutex,
		"(*sync.RWMutex).Lock":   lockRWMutex,
		"(*sync.RWMutex).RLock":  readLock,
		"(*sync.RWMutex).Unlock": unlockRWMutex,
		"(*sync.WaitGroup).Wait": waitGroup,

		// These start goroutines, or may end a wait that looks like a deadlock.
		"(*sync.WaitGroup).Go": goInGroup,
		"time.AfterFunc":       afterFunc,
		"(*time.Timer).Reset":  resetTimer,
		"(*time.Timer).Stop":   stopTimer,
		"context.AfterFunc": func(ctx context.Context, f func()) func() bool {
			return context.AfterFunc(ctx, spawned("a context's callback", f))
		},
		"context.WithDeadlineCause": withDeadlineCause,
		"context.WithDeadline": func(ctx context.Context, due time.Time) (context.Context, context.CancelFunc) {
			return withDeadlineCause(ctx, due, nil)
		},
		"context.WithTimeout": func(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
			return withDeadlineCause(ctx, time.Now().Add(d), nil)
		},
		"context.WithTimeoutCause": func(ctx context.Context, d time.Duration, cause error) (context.Context, context.CancelFunc) {
			return withDeadlineCause(ctx, time.Now().Add(d), cause)
		},

		// These would show the kernel and the interpreter.
		"runtime.NumGoroutine":     func() int { return countGoroutines().all },
		"runtime/debug.Stack":      func() []byte { return []byte(traceback().String() + "\n") },
		"runtime/debug.PrintStack": func() { _, _ = fmt.Fprintln(Stderr(), traceback()) },

		"github.com/loopbook/loopbook/kernel/packages/shim/native.Pull": pull,
	}
})

func exit(status int) {
	currentThread().endProgram(&Ending{Kind: Exited, Message: fmt.Sprint("exit status ", status)})
}

func fatal(logger *log.Logger, message string) {
	logger.Print(message)
	exit(1)
}

// pull backs iter.Pull. The coroutine follows whoever resumes it, since a later
// cell may, and its panic takes its traceback along to the caller's stack.
func pull(seq func(pause func() bool)) (next func() bool, stop func()) {
	var resumer *thread
	advance, end := native.Pull(func(pause func() bool) {
		defer func() {
			if value := recover(); value != nil {
				ending := panicEnding(value)
				panic(&carried{ending.Value, ending.Trace})
			}
		}()
		resumer.adopt()
		seq(func() bool {
			defer func() { resumer.adopt() }()
			return pause()
		})
	})
	next = func() bool {
		resumer = currentThread()
		return advance()
	}
	return next, func() {
		resumer = currentThread()
		end()
	}
}

// Refusal says why a cell cannot use a name of the library, or returns "".
func Refusal(name string) string {
	switch name {
	case "runtime.Caller", "runtime.Callers", "runtime.CallersFrames", "runtime.FuncForPC", "runtime.Stack",
		"log.Lshortfile", "log.Llongfile", "log/slog.AddSource":
		return "it would report the interpreter's functions and lines, not the cell's"
	case "runtime/debug.SetMaxStack":
		return "a cell's calls take far more stack than compiled ones"
	case "testing.AllocsPerRun":
		return "it would count the interpreter's allocations"
	}
	return ""
}
