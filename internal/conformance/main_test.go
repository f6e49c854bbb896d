package main

import (
	"os"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	serveIfChild()
	os.Exit(m.Run())
}

func TestGeneratedProgramsPrintWhatTheCompilerDoes(t *testing.T) {
	programs := generatedPrograms(1, 12)
	if err := askCompiler(programs); err != nil {
		t.Fatal(err)
	}
	r := report{out: t.Output(), verbose: true}
	for result := range runAll(programs, 2, time.Minute) {
		if r.add(result); result.verdict.isFailure() {
			t.Errorf("%s: %v", result.name, result.verdict)
		}
	}
}
