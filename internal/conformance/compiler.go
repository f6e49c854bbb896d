package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/loopbook/loopbook/internal/conformance/generator"
)

// batchSize is how many generated programs share one build. It bounds the compiler's memory.
const batchSize = 100

// askCompiler fills in the output of the programs that came without one.
func askCompiler(programs []*program) error {
	var generated []*program
	for _, p := range programs {
		switch {
		case p.generated != nil:
			generated = append(generated, p)
		case p.file != "":
			outputs, err := compileAndRun([]byte(p.cells[0]), nil)
			if err != nil {
				return fmt.Errorf("%s: %w", p.file, err)
			}
			p.want = outputs[0]
		}
	}
	for batch := range slices.Chunk(generated, batchSize) {
		var members []*generator.Program
		var runs [][]string
		for i, p := range batch {
			members, runs = append(members, p.generated), append(runs, []string{strconv.Itoa(i)})
		}
		outputs, err := compileAndRun([]byte(generator.Batch(members)), runs...)
		if err != nil {
			return fmt.Errorf("%s to %s: %w", batch[0].name, batch[len(batch)-1].name, err)
		}
		for i, p := range batch {
			p.want = outputs[i]
		}
	}
	return nil
}

// compileAndRun builds source, and returns its output for each list of arguments.
func compileAndRun(source []byte, runs ...[]string) (outputs []string, err error) {
	dir, err := os.MkdirTemp("", "conformance")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "main.go"), source, 0o644); err != nil {
		return nil, err
	}
	output := func(limit time.Duration, name string, args ...string) (string, error) {
		ctx, cancel := context.WithTimeout(context.Background(), limit)
		defer cancel()
		cmd := exec.CommandContext(ctx, name, args...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if err != nil {
			err = fmt.Errorf("%s: %w\n%s", cmd, err, out[max(0, len(out)-4000):])
		}
		return string(out), err
	}
	// Unoptimised code builds faster, and rests on less of the compiler.
	if _, err := output(time.Hour, "go", "build", "-gcflags=-N -l", "-ldflags=-s", "-o", "main.exe", "main.go"); err != nil {
		return nil, err
	}
	for _, args := range runs {
		out, err := output(time.Minute, filepath.Join(dir, "main.exe"), args...)
		if err != nil {
			return nil, err
		}
		outputs = append(outputs, out)
	}
	return outputs, nil
}

// saveOutputs writes the .out file of each Go file that patterns match.
func saveOutputs(patterns []string) error {
	for _, pattern := range patterns {
		files, _ := filepath.Glob(pattern)
		if len(files) == 0 {
			return fmt.Errorf("no file matches %s", pattern)
		}
		for _, file := range files {
			source, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			outputs, err := compileAndRun(source, nil)
			if err != nil {
				return fmt.Errorf("%s: %w", file, err)
			}
			if err := os.WriteFile(outFile(file), []byte(outputs[0]), 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}
