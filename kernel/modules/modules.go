// Package modules has the go command find, download and verify the packages that a
// notebook imports. It works on a copy of the notebook's go.mod, and never writes in its folder.
package modules

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/modfile"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/loopbook/loopbook/internal/shell"
	"github.com/loopbook/loopbook/kernel/packages"
)

// ErrNoGo is the error of a machine that has no Go toolchain.
var ErrNoGo = errors.New("there is no go command on the PATH: install Go from https://go.dev/dl, and start Jupyter again")

// withoutModule is the go.mod of a notebook that has none.
const withoutModule = "module notebook\n\ngo 1.26\n"

// Requirements are the versions that a notebook's imports have chosen so far.
// The zero value has none.
type Requirements struct {
	Root         string // the folder of the notebook's go.mod, or else the notebook's
	Original     string // the text of that go.mod, or "" if there is none
	GoMod, GoSum string // with what imports have added. A replacement's path is relative to Root
}

// A Resolution is what the go command found.
type Resolution struct {
	Requirements
	// Listings are the packages that are not in the binary, each after those that it imports.
	Listings []packages.Listing
	// Path is the import path of the package that was asked for, perhaps as "./shape".
	Path string
	// Refusal, if not nil, says why only the compiler can use it.
	Refusal error
}

// Resolve finds the package at path for the notebook in folder, and all that it
// imports. What the go command says of its downloads goes to progress.
func (r Requirements) Resolve(ctx context.Context, folder, path string, progress io.Writer) (*Resolution, error) {
	if strings.HasPrefix(path, "-") || strings.Contains(path, "...") || strings.ContainsAny(path, "@\\") || filepath.IsAbs(path) {
		return nil, fmt.Errorf("%q is not an import path. A folder is written as \"./name\", and a module's version goes in go.mod", path)
	}
	if _, err := exec.LookPath("go"); err != nil {
		return nil, fmt.Errorf("package %s is not built in, and %w", path, ErrNoGo)
	}
	if info, err := os.Stat(filepath.Join(folder, path)); err == nil && info.IsDir() && !strings.Contains(path, ".") && !r.isInModule(folder, path) {
		path = "./" + path
	}
	if _, err := os.Stat(filepath.Join(folder, path)); err != nil && build.IsLocalImport(path) {
		return nil, fmt.Errorf("package %s was not found: there is no folder %s", path, filepath.Join(folder, path))
	}
	r = r.current(folder)
	if inside, own := strings.CutPrefix(path, modfile.ModulePath([]byte(r.GoMod))+"/"); own && !packages.LooksLikeModule(path) {
		if _, err := os.Stat(filepath.Join(r.Root, inside)); err != nil && !strings.Contains(r.GoMod, "replace") {
			return nil, fmt.Errorf("package %s was not found: %s has no folder %s", path, r.Root, inside)
		}
	}
	// Offline first: a local package may import built-in ones, which need no finding.
	found, err := r.list(ctx, folder, path, io.Discard, "GOPROXY=off")
	if _, missing := errors.AsType[notFound](err); missing {
		found, err = r.list(ctx, folder, path, progress)
	}
	if errors.Is(err, errSilent) || err != nil && strings.Contains(err.Error(), "dial tcp") {
		if cached, cacheErr := r.listCached(ctx, folder, path); cacheErr == nil {
			_, _ = fmt.Fprintf(progress, "The network is out of reach, so %s comes from Go's module cache.\n", path)
			return cached, nil
		}
	}
	return found, err
}

// listCached takes the latest version that was downloaded before. The cache is laid out as a proxy is.
func (r Requirements) listCached(ctx context.Context, folder, path string) (*Resolution, error) {
	cache, err := exec.CommandContext(ctx, "go", "env", "GOMODCACHE").Output()
	if err != nil {
		return nil, err
	}
	downloads := filepath.ToSlash(strings.TrimSpace(string(cache))) + "/cache/download"
	proxy := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(downloads, "/")}
	return r.list(ctx, folder, path, io.Discard, "GOPROXY="+proxy.String())
}

// isInModule reports whether path begins with the name of the notebook's module.
func (r Requirements) isInModule(folder, path string) bool {
	name := modfile.ModulePath([]byte(r.current(folder).Original))
	return name != "" && strings.HasPrefix(path+"/", name+"/")
}

// current starts afresh if the notebook's go.mod is not the one that r grew from.
func (r Requirements) current(folder string) Requirements {
	fresh := Requirements{Root: folder, GoMod: withoutModule}
	for dir, below := folder, ""; dir != below; dir, below = filepath.Dir(dir), dir {
		if text, err := os.ReadFile(filepath.Join(dir, "go.mod")); err == nil {
			sums, _ := os.ReadFile(filepath.Join(dir, "go.sum")) // a module without requirements has none
			fresh = Requirements{dir, withoutMark(text), withoutMark(text), withoutMark(sums)}
			break
		}
	}
	if fresh.Root == r.Root && fresh.Original == r.Original {
		return r
	}
	return fresh
}

// withoutMark reads a file that a Windows editor may have given a byte-order mark, which the go command refuses.
func withoutMark(file []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), file) // the go command names what is still wrong
	return string(text)
}

// A notFound is a failure that the network might cure.
type notFound struct{ error }

func (r Requirements) list(ctx context.Context, folder, path string, progress io.Writer, env ...string) (*Resolution, error) {
	var output bytes.Buffer
	required, err := r.inScratch(func(scratch string) error {
		goMod, overlay := filepath.Join(scratch, "go.mod"), filepath.Join(scratch, "overlay.json")
		// The go command wants a go.mod in Root, even though it reads the other.
		replace, _ := json.Marshal(map[string]any{"Replace": map[string]string{filepath.Join(r.Root, "go.mod"): goMod}})
		if err := os.WriteFile(overlay, replace, 0o600); err != nil {
			return err
		}
		// Many packages have a form without assembly for one of these tags.
		cmd := exec.Command("go", "list", "-e", "-deps", "-json="+listedFields, "-tags=purego,noasm", "-buildvcs=false",
			"-mod=mod", "-modfile="+goMod, "-overlay="+overlay, path)
		cmd.Dir = folder
		cmd.Env = slices.Concat(cmd.Environ(), []string{"GO111MODULE=on", "GOWORK=off", "CGO_ENABLED=1", "GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH}, env)
		ctx, giveUp := context.WithCancelCause(ctx)
		defer giveUp(nil)
		messages := &messages{progress: progress, silence: time.AfterFunc(patience, func() { giveUp(errSilent) })}
		defer messages.silence.Stop()
		err := shell.Run(cmd, shell.Streams{Stdout: &output, Stderr: messages}, ctx.Done())
		if errors.Is(err, shell.ErrStopped) {
			return fmt.Errorf("package %s was not found: %w", path, context.Cause(ctx))
		} else if err != nil {
			said := strings.ReplaceAll(strings.TrimSpace(messages.others.String()), goMod, filepath.Join(r.Root, "go.mod"))
			return notFound{fmt.Errorf("package %s cannot be imported:\n\t%s", path, indent(cmp.Or(said, err.Error())))}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	found, err := readListings(output.Bytes())
	if err == nil {
		found.Requirements = required
	}
	return found, err
}

// patience is how long the go command may take to begin a download. Where packets are lost, it would wait for minutes.
const patience = 20 * time.Second

var errSilent = fmt.Errorf("no download began within %v. Check the path and the network, and run the cell again", patience)

// messages passes on the go command's lines about downloads, and keeps the others.
type messages struct {
	progress        io.Writer
	silence         *time.Timer
	pending, others bytes.Buffer
}

func (m *messages) Write(p []byte) (int, error) {
	m.pending.Write(p)
	for bytes.ContainsRune(m.pending.Bytes(), '\n') {
		line, _ := m.pending.ReadString('\n')
		if strings.HasPrefix(line, "go: downloading ") {
			m.silence.Stop()
			_, _ = io.WriteString(m.progress, line) // the import does not depend on it
		} else if !strings.HasPrefix(line, "go: finding ") {
			m.others.WriteString(line)
		}
	}
	return len(p), nil
}

func indent(text string) string { return strings.ReplaceAll(text, "\n", "\n\t") }
