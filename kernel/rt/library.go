package rt

import (
	"fmt"
	"io"
	"log"
	"log/slog"
	"maps"
	"net/http"
	"net/rpc"
	"os"
	"reflect"
	"strings"
	"sync"

	"github.com/loopbook/loopbook/internal/host"
	"github.com/loopbook/loopbook/kernel/packages/shim/native"
)

// Replacement returns what a cell calls in place of a library function or
// method, by its full name, or nil. It takes its arguments in the same way.
func Replacement(name string) any { return replacements[name] }

// ReplacedMethods returns the replacements for methods of this name, by the type
// of the receiver, which is a pointer. Calls through an interface need them.
func ReplacedMethods(name string) map[reflect.Type]any { return replacedMethods[name] }

var (
	replacements    map[string]any
	replacedMethods = map[string]map[reflect.Type]any{}
)

func init() {
	replacements = listReplacements()
	maps.Copy(replacements, flagDefiners())
	maps.Copy(replacements, testingReplacements())
	for name, replacement := range replacements {
		_, method, isMethod := strings.Cut(name, ").")
		if t := reflect.TypeOf(replacement); isMethod && t.In(0).Kind() == reflect.Pointer {
			if replacedMethods[method] == nil {
				replacedMethods[method] = map[reflect.Type]any{}
			}
			replacedMethods[method][t.In(0)] = replacement
		}
	}
	readLocker := reflect.TypeOf(new(sync.RWMutex).RLocker())
	replacedMethods["Lock"][readLocker], replacedMethods["Unlock"][readLocker] = readLock, readUnlock
}

func listReplacements() map[string]any {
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
		"flag.Parse":            parseCommandLine,
		"(*flag.FlagSet).Parse": parseFlags,

		// These wait in a way that can be stopped, or end such a wait.
		"time.Sleep":               sleep,
		"sync.OnceFunc":            onceFunc,
		"(*sync.Cond).Broadcast":   broadcastCond,
		"(*sync.Cond).Signal":      signalCond,
		"(*sync.Cond).Wait":        waitCond,
		"(*sync.Mutex).Lock":       lockMutex,
		"(*sync.Mutex).Unlock":     unlockMutex,
		"(*sync.Once).Do":          doOnce,
		"(*sync.RWMutex).Lock":     lockRWMutex,
		"(*sync.RWMutex).RLock":    readLock,
		"(*sync.RWMutex).RUnlock":  readUnlock,
		"(*sync.RWMutex).TryLock":  tryLockRWMutex,
		"(*sync.RWMutex).TryRLock": tryReadLock,
		"(*sync.RWMutex).Unlock":   unlockRWMutex,
		"(*sync.WaitGroup).Add":    addToGroup,
		"(*sync.WaitGroup).Done":   leaveGroup,
		"(*sync.WaitGroup).Wait":   waitGroup,
		"os/signal.Notify":         notifyOfSignals,
		"os/signal.Stop":           stopSignals,

		// These keep a goroutine in its cell's scope.
		"(*sync.WaitGroup).Go":             goInGroup,
		"time.AfterFunc":                   afterFunc,
		"context.AfterFunc":                afterContext,
		"runtime/pprof.Do":                 withLabels,
		"runtime/pprof.SetGoroutineLabels": setLabels,

		// These take a name over from an earlier run, as flagDefiners do.
		"archive/zip.RegisterCompressor":   registerCompressor,
		"archive/zip.RegisterDecompressor": registerDecompressor,
		"database/sql.Register":            registerDriver,
		"encoding/gob.Register":            registerGob,
		"encoding/gob.RegisterName":        registerGobName,
		"image.RegisterFormat":             registerImageFormat,
		"runtime/pprof.NewProfile":         newProfile,
		"(*net/http.ServeMux).Handle":      handle,
		"(*net/http.ServeMux).HandleFunc":  handleFunc,
		"(*net/rpc.Server).HandleHTTP":     serveRPC,
		"(*net/rpc.Server).Register":       registerService,
		"(*net/rpc.Server).RegisterName":   registerNamedService,

		"net/http.Handle":      func(pattern string, h http.Handler) { handle(http.DefaultServeMux, pattern, h) },
		"net/http.HandleFunc":  func(pattern string, h http.HandlerFunc) { handle(http.DefaultServeMux, pattern, h) },
		"net/rpc.HandleHTTP":   func() { serveRPC(rpc.DefaultServer, rpc.DefaultRPCPath, rpc.DefaultDebugPath) },
		"net/rpc.Register":     func(receiver any) error { return registerService(rpc.DefaultServer, receiver) },
		"net/rpc.RegisterName": func(name string, receiver any) error { return registerNamedService(rpc.DefaultServer, name, receiver) },

		// These would show the kernel and the interpreter. A cell is refused the first three, but an imported package is not.
		"runtime.Caller":           func(int) (pc uintptr, file string, line int, ok bool) { return 0, "", 0, false },
		"runtime.Callers":          func(int, []uintptr) int { return 0 },
		"runtime.Stack":            func(buffer []byte, _ bool) int { return copy(buffer, traceback().String()+"\n") },
		"runtime.NumGoroutine":     countGoroutines,
		"runtime/debug.Stack":      func() []byte { return []byte(traceback().String() + "\n") },
		"runtime/debug.PrintStack": func() { _, _ = fmt.Fprintln(Stderr(), traceback()) },

		// So would a logger that an imported package asks for its caller's line.
		"log.New": func(out io.Writer, prefix string, flags int) *log.Logger {
			return log.New(out, prefix, flags&^logsLine)
		},
		"log.SetFlags":           func(flags int) { log.SetFlags(flags &^ logsLine) },
		"(*log.Logger).SetFlags": func(l *log.Logger, flags int) { l.SetFlags(flags &^ logsLine) },
		"log/slog.NewTextHandler": func(w io.Writer, o *slog.HandlerOptions) *slog.TextHandler {
			return slog.NewTextHandler(w, withoutSource(o))
		},
		"log/slog.NewJSONHandler": func(w io.Writer, o *slog.HandlerOptions) *slog.JSONHandler {
			return slog.NewJSONHandler(w, withoutSource(o))
		},

		"github.com/loopbook/loopbook/kernel/packages/shim/native.Pull": pull,
	}
}

const logsLine = log.Lshortfile | log.Llongfile

func withoutSource(options *slog.HandlerOptions) *slog.HandlerOptions {
	if options == nil {
		return nil
	}
	plain := *options
	plain.AddSource = false
	return &plain
}

func exit(status int) {
	currentThread().endProgram(&Ending{Kind: Exited, Message: fmt.Sprint("exit status ", status)})
}

func fatal(logger *log.Logger, message string) {
	logger.Print(message)
	exit(1)
}

func init() { host.Carry = carry }

// carry must be called while the panic is still on the stack.
func carry(recovered any) any {
	ending := panicEnding(recovered)
	return &carried{ending.Value, ending.Trace}
}

// pull backs iter.Pull. The coroutine follows whoever resumes it, since a later
// cell may, and its panic takes its traceback along to the caller's stack.
func pull(seq func(pause func() bool)) (next func() bool, stop func()) {
	var resumer *thread
	advance, end := native.Pull(func(pause func() bool) {
		defer func() {
			if value := recover(); value != nil {
				panic(carry(value))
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
