//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"loopbook": main})
}

// TestScripts runs the sessions in testdata. Their PATH holds loopbook, the
// script's own bin folder, and neither Go nor Python.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			own := filepath.SplitList(env.Getenv("PATH"))[0]
			env.Setenv("PATH", filepath.Join(env.WorkDir, "bin")+":"+own)
			env.Setenv("JUPYTER_DATA_DIR", filepath.Join(env.WorkDir, "data"))
			env.Setenv("LOOPBOOK_CACHE", filepath.Join(env.WorkDir, "cache"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"notebook": makeNotebooks, "takeport": takePort, "replace": replace},
	})
}

// makeNotebooks turns each NAME.txt into NAME.ipynb. A line of "---" ends a cell.
// A first line such as "// In[2] passed double" gives a cell its saved count and verdict.
func makeNotebooks(ts *testscript.TestScript, _ bool, names []string) {
	for _, name := range names {
		var cells []any
		for source := range strings.SplitSeq(ts.ReadFile(name+".txt"), "---\n") {
			cell := map[string]any{"cell_type": "code", "source": source}
			var count int
			var status, id string
			if n, _ := fmt.Sscanf(source, "// In[%d] %s %s\n", &count, &status, &id); n > 0 {
				verdict := map[string]any{"application/vnd.loopbook.check+json": map[string]any{"exercise": id, "status": status}}
				cell["execution_count"], cell["outputs"] = count, []any{map[string]any{"data": verdict}}
			}
			cells = append(cells, cell)
		}
		data, err := json.Marshal(map[string]any{"nbformat": 4, "cells": cells})
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(name+".ipynb"), data, 0o644))
	}
}

// replace changes text in a file: replace FILE OLD NEW.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s lacks %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(text, args[1], args[2], 1)), 0o644))
}

// takePort listens on $PORT until the script ends.
func takePort(ts *testscript.TestScript, _ bool, _ []string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	ts.Defer(func() { _ = listener.Close() })
	ts.Setenv("PORT", strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
}

func TestEveryCommandExplainsItself(t *testing.T) {
	for _, command := range rootCommand().Commands() {
		if !command.Hidden && command.Name() != "version" && (command.Short == "" || command.Long == "") {
			t.Errorf("%s lacks a help text", command.Name())
		}
	}
}
