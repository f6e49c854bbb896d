//go:build unix

package main

import (
	"encoding/json"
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
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"notebook": makeNotebooks, "takeport": takePort},
	})
}

// makeNotebooks turns each NAME.txt into NAME.ipynb. A line of "---" ends a cell.
func makeNotebooks(ts *testscript.TestScript, _ bool, names []string) {
	for _, name := range names {
		var cells []any
		for source := range strings.SplitSeq(ts.ReadFile(name+".txt"), "---\n") {
			cells = append(cells, map[string]any{"cell_type": "code", "source": source})
		}
		data, err := json.Marshal(map[string]any{"nbformat": 4, "cells": cells})
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(name+".ipynb"), data, 0o644))
	}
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
