package rt

// Libraries keep registries, and most of them panic at a name that they have seen.
// A program starts with empty ones, but a cell is run again and again. So each run
// claims the names that it registers, and takes them over from earlier runs.

import (
	"archive/zip"
	"database/sql"
	"database/sql/driver"
	"errors"
	"flag"
	"fmt"
	"image"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/rpc"
	"reflect"
	"regexp"
	"runtime/pprof"
	"sync"
	"testing/iotest"
	"weak"

	"github.com/loopbook/loopbook/kernel/rt/machine"
)

// An entry is a name in a registry.
type entry struct{ registry, name any }

func entryOf[T any](registry *T, name string) entry { return entry{weak.Make(registry), name} }

// removals holds a func() for each entry that cells have made in a process-wide registry.
var removals sync.Map

// claim makes room for an entry. If this run has made it already, the entry stays,
// and the library answers as it would in a program.
func claim(e entry, processWide bool, remove func()) (first bool) {
	if _, again := currentThread().scope.claims.LoadOrStore(e, nil); again {
		return false
	}
	if remove(); processWide {
		removals.Store(e, remove)
	}
	return true
}

var (
	defaultMux    = http.DefaultServeMux
	defaultServer = rpc.DefaultServer
	defaultLogger = slog.Default()

	flagUsage, commandLineUsage = flag.Usage, commandLine.Usage
)

// ResetLibraries removes what cells have registered with the standard library.
func ResetLibraries() {
	for _, remove := range removals.Range {
		remove.(func())()
	}
	removals.Clear()
	http.DefaultServeMux, rpc.DefaultServer = defaultMux, defaultServer
	restoreDefaults()
}

// BeginProgram gives a whole program the flags and loggers that it would start
// with. The default mux is emptied only when it registers a pattern, since it may
// be the client of an earlier program's server.
func (s *Scope) BeginProgram() {
	for e, remove := range removals.Range {
		if e, ok := e.(entry); ok && e.registry == weak.Make(commandLine) {
			remove.(func())()
		}
	}
	restoreDefaults()
	s.wantsEmptyMux.Store(true)
}

func restoreDefaults() {
	flag.CommandLine, flag.Usage, commandLine.Usage = commandLine, flagUsage, commandLineUsage
	commandLine.SetOutput(nil)
	slog.SetDefault(defaultLogger)
	slog.SetLogLoggerLevel(slog.LevelInfo)
	log.SetOutput(Stderr())
	log.SetFlags(log.LstdFlags)
	log.SetPrefix("")
}

// handle also takes over from an earlier run's "/users/{id}" for "/users/{name}".
func handle(mux *http.ServeMux, pattern string, handler http.Handler) {
	scope := currentThread().scope
	if mux == defaultMux && scope.wantsEmptyMux.Swap(false) {
		emptyDefaultMux()
	}
	claims := &scope.claims
	if tryHandle(mux, pattern, handler) != nil {
		if err := tryHandle(http.NewServeMux(), pattern, handler); err != nil {
			panic(err)
		}
		machine.RemoveRoutes(mux, func(old string) bool {
			_, ours := claims.Load(entryOf(mux, old))
			return !ours && patternsConflict(old, pattern)
		})
		if err := tryHandle(mux, pattern, handler); err != nil {
			panic(err)
		}
	}
	claims.Store(entryOf(mux, pattern), nil)
	if mux == defaultMux {
		removals.Store(mux, emptyDefaultMux)
	}
}

func emptyDefaultMux() { machine.RemoveRoutes(defaultMux, func(string) bool { return true }) }

func handleFunc(mux *http.ServeMux, pattern string, handler http.HandlerFunc) {
	handle(mux, pattern, handler)
}

// The place that a mux names would be this file.
var registeredAt = regexp.MustCompile(` \(registered at .*?:\d+\)`)

func tryHandle(mux *http.ServeMux, pattern string, handler http.Handler) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = errors.New(registeredAt.ReplaceAllString(fmt.Sprint(fault), ""))
		}
	}()
	mux.Handle(pattern, handler)
	return nil
}

func patternsConflict(a, b string) bool {
	mux := http.NewServeMux()
	return errors.Join(tryHandle(mux, a, mux), tryHandle(mux, b, mux)) != nil
}

func registerService(server *rpc.Server, receiver any) error {
	claimService(server, reflect.Indirect(reflect.ValueOf(receiver)).Type().Name())
	return server.Register(receiver)
}

func registerNamedService(server *rpc.Server, name string, receiver any) error {
	claimService(server, name)
	return server.RegisterName(name, receiver)
}

func claimService(server *rpc.Server, name string) {
	claim(entryOf(server, name), server == defaultServer, func() { machine.RemoveService(server, name) })
}

func serveRPC(server *rpc.Server, path, debugPath string) {
	// The debugging page has a handler that only the library can make, and only there.
	mux, scratch := http.DefaultServeMux, http.NewServeMux()
	http.DefaultServeMux = scratch
	server.HandleHTTP(path, debugPath)
	http.DefaultServeMux = mux
	handle(mux, path, scratch)
	handle(mux, debugPath, scratch)
}

func registerDriver(name string, d driver.Driver) {
	claim(entry{"sql", name}, true, func() { machine.RemoveDriver(name) })
	sql.Register(name, d)
}

func newProfile(name string) *pprof.Profile {
	e := entry{"pprof", name}
	if earlier, found := forwarded.Load(e); found && claim(e, true, func() { machine.EmptyProfile(earlier.(*pprof.Profile)) }) {
		return earlier.(*pprof.Profile)
	}
	p := pprof.NewProfile(name)
	forwarded.Store(e, p)
	claim(e, true, func() { machine.EmptyProfile(p) })
	return p
}

// Some registries cannot be changed. They get a stand-in once, which is noted in
// forwarded, and which passes each call on to what is in latest.
var forwarded, latest sync.Map

func forward[T any](e entry, target T, register func(current func() (T, bool))) {
	first := claim(e, true, func() { latest.Delete(e) })
	if _, done := forwarded.Load(e); !done || !first {
		register(func() (T, bool) {
			stored, _ := latest.Load(e)
			current, found := stored.(T)
			return current, found
		})
	}
	forwarded.Store(e, nil)
	latest.LoadOrStore(e, target)
}

func registerCompressor(method uint16, c zip.Compressor) {
	forward(entry{"compressor", method}, c, func(current func() (zip.Compressor, bool)) {
		zip.RegisterCompressor(method, func(w io.Writer) (io.WriteCloser, error) {
			if c, found := current(); found {
				return c(w)
			}
			return nil, zip.ErrAlgorithm
		})
	})
}

func registerDecompressor(method uint16, d zip.Decompressor) {
	forward(entry{"decompressor", method}, d, func(current func() (zip.Decompressor, bool)) {
		zip.RegisterDecompressor(method, func(r io.Reader) io.ReadCloser {
			if d, found := current(); found {
				return d(r)
			}
			return io.NopCloser(iotest.ErrReader(zip.ErrAlgorithm))
		})
	})
}

type imageFormat struct {
	decode       func(io.Reader) (image.Image, error)
	decodeConfig func(io.Reader) (image.Config, error)
}

func registerImageFormat(name, magic string, decode func(io.Reader) (image.Image, error), decodeConfig func(io.Reader) (image.Config, error)) {
	forward(entry{"image", [2]string{name, magic}}, imageFormat{decode, decodeConfig}, func(current func() (imageFormat, bool)) {
		image.RegisterFormat(name, magic, func(r io.Reader) (image.Image, error) {
			if format, found := current(); found {
				return format.decode(r)
			}
			return nil, image.ErrFormat
		}, func(r io.Reader) (image.Config, error) {
			if format, found := current(); found {
				return format.decodeConfig(r)
			}
			return image.Config{}, image.ErrFormat
		})
	})
}
