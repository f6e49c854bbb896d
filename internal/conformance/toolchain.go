package main

import (
	"errors"
	"fmt"
	"go/build"
	"go/build/constraint"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

func goroot() (string, error) {
	out, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return "", fmt.Errorf("finding the Go toolchain: %w", err)
	}
	return strings.TrimSpace(string(out)), nil
}

// toolchainPrograms returns the single-file "// run" programs in folders of the toolchain.
func toolchainPrograms(folders ...string) ([]*program, error) {
	root, err := goroot()
	if err != nil {
		return nil, err
	}
	var programs []*program
	for _, folder := range folders {
		files, _ := fs.Glob(os.DirFS(root), path.Join(folder, "*.go"))
		if len(files) == 0 {
			return nil, fmt.Errorf("the Go toolchain in %s has no programs in %s. Some packaged toolchains leave the test folder out, "+
				"as do those that the go command downloads. The archives at https://go.dev/dl have it: "+
				"unpack one, and put its bin folder first on the PATH", root, folder)
		}
		for _, name := range files {
			p, err := toolchainProgram(root, name)
			if err != nil {
				return nil, err
			}
			if p != nil {
				programs = append(programs, p)
			}
		}
	}
	return programs, nil
}

// toolchainProgram returns nil if the file is not a program to run on this system.
func toolchainProgram(root, name string) (*program, error) {
	file := filepath.Join(root, name)
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	source := string(text)
	recipe := recipeOf(source)
	if len(recipe) == 0 || recipe[0] != "run" || slices.ContainsFunc(recipe, func(word string) bool { return strings.HasSuffix(word, ".go") }) {
		return nil, nil
	}
	if ok, err := build.Default.MatchFile(filepath.Split(file)); !ok {
		return nil, err
	}
	want, err := os.ReadFile(outFile(file))
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // with no .out file, a program prints nothing
		return nil, err
	}
	p := &program{name: name, group: grouped("toolchain", source), cells: []string{source}, want: strings.ReplaceAll(string(want), "\r\n", "\n")}
	switch {
	case reachesOutside(source):
		p.skip = "it starts another program or uses the network"
	case len(recipe) > 1 && !strings.HasPrefix(recipe[1], "-") && strings.Contains(source, "os.Args"):
		p.skip = "it needs command-line arguments"
	}
	return p, nil
}

// recipeOf returns the words of the comment that says how to test a file.
func recipeOf(source string) []string {
	for line := range strings.Lines(source) {
		if line = strings.TrimSpace(line); line != "" && !constraint.IsGoBuild(line) && !constraint.IsPlusBuild(line) {
			return strings.Fields(strings.TrimPrefix(line, "//"))
		}
	}
	return nil
}
