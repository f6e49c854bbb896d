// Dist builds the release archives and their checksums. Run it at the root of
// the checkout.
//
//	dist [-out DIR] OS/ARCH...
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loopbook/loopbook/kernel/packages"
)

const mainPackage = "./cmd/loopbook"

func main() {
	log.SetFlags(0)
	log.SetPrefix("dist: ")
	out := flag.String("out", "dist", "write into this `folder`")
	flag.Parse()
	if err := release(*out, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func release(out string, platforms []string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, platform := range platforms {
		goos, goarch, _ := strings.Cut(platform, "/")
		name, data, err := target{goos, goarch}.archive()
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join(out, name), data, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), name)
		log.Printf("%s, %.1f MB", filepath.Join(out, name), float64(len(data))/1e6)
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o644)
}

type target struct{ goos, goarch string }

func (t target) archive() (name string, data []byte, err error) {
	stage, err := os.MkdirTemp("", "loopbook-dist")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)
	name = "loopbook-" + t.goos + "-" + t.goarch
	if err := t.fill(filepath.Join(stage, name)); err != nil {
		return "", nil, err
	}
	var buffer bytes.Buffer
	if t.goos == "windows" {
		archive := zip.NewWriter(&buffer)
		err = errors.Join(archive.AddFS(os.DirFS(stage)), archive.Close())
		return name + ".zip", buffer.Bytes(), err
	}
	compressed := gzip.NewWriter(&buffer)
	archive := tar.NewWriter(compressed)
	err = errors.Join(archive.AddFS(os.DirFS(stage)), archive.Close(), compressed.Close())
	return name + ".tar.gz", buffer.Bytes(), err
}

// fill puts the binary, the manual and the licences of what it contains in dir.
func (t target) fill(dir string) error {
	if _, err := t.goTool("build", "-trimpath", "-ldflags=-s -w", "-o", dir+string(filepath.Separator), mainPackage); err != nil {
		return err
	}
	if err := os.CopyFS(filepath.Join(dir, "docs"), os.DirFS("docs")); err != nil {
		return err
	}
	if err := copyMatching(dir, ".", "README*", "LICENSE*"); err != nil {
		return err
	}
	// Each line is a module's path, a tab, and its folder.
	modules, err := t.goTool(slices.AppendSeq([]string{"list", "-deps", "-f",
		"{{if .Standard}}go\t{{.Root}}{{else if not .Module.Main}}{{.Module.Path}}\t{{.Module.Dir}}{{end}}", mainPackage}, maps.Keys(packages.BuiltIn()))...)
	if err != nil {
		return err
	}
	for line := range strings.Lines(modules) {
		path, source, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if err := copyMatching(filepath.Join(dir, "licenses", path), source, "LICEN[CS]E*", "COPYING*", "NOTICE*"); err != nil {
			return err
		}
	}
	return nil
}

func (t target) goTool(args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.goos, "GOARCH="+t.goarch)
	command.Stderr = os.Stderr
	output, err := command.Output()
	return string(output), err
}

func copyMatching(to, from string, patterns ...string) error {
	if err := os.MkdirAll(to, 0o755); err != nil {
		return err
	}
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(from), pattern) // only a malformed pattern fails
		for _, name := range names {
			data, err := os.ReadFile(filepath.Join(from, name))
			if err != nil {
				return err
			}
			if err := os.WriteFile(filepath.Join(to, name), data, 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}
