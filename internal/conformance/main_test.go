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
	compareWithCompiler(t, generatedPrograms(1, 8))
}

func TestCorrectConcurrentProgramsRaiseNoAlarmAndHaveTheCompilersOutputs(t *testing.T) {
	programs, err := concurrentPrograms(1, 6)
	if err != nil {
		t.Fatal(err)
	}
	compareWithCompiler(t, programs)
}

func TestSamplesPrintWhatTheCompilerDoes(t *testing.T) {
	for _, file := range []string{"testdata/panics.go", "testdata/literals.go", "testdata/calls.go"} {
		p, err := fileProgram(file)
		if err != nil {
			t.Fatal(err)
		}
		compareWithCompiler(t, []*program{p})
	}
}

func compareWithCompiler(t *testing.T, programs []*program) {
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
