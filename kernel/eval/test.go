package eval

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"go/doc"
	"go/parser"
	"go/token"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/kernel/cell"
	"github.com/loopbook/loopbook/kernel/rt"
)

const testCommand = "%test"

// testFlags are those of a %test line.
type testFlags struct {
	rt.TestOptions
	bench, benchtime string
	benchmem, race   bool
}

func parseTestFlags(line cell.Command) (f testFlags, err error) {
	words, err := line.Words()
	if err != nil {
		return f, err
	}
	set := flag.NewFlagSet(testCommand, flag.ContinueOnError)
	set.SetOutput(io.Discard)
	for _, prefix := range []string{"", "test."} { // gonb has the second form
		set.StringVar(&f.Run, prefix+"run", "", "")
		set.StringVar(&f.Skip, prefix+"skip", "", "")
		set.UintVar(&f.Count, prefix+"count", 1, "")
		set.BoolVar(&f.Verbose, prefix+"v", false, "")
		set.BoolVar(&f.Short, prefix+"short", false, "")
		set.StringVar(&f.bench, prefix+"bench", "", "")
		set.StringVar(&f.benchtime, prefix+"benchtime", "1s", "")
		set.BoolVar(&f.benchmem, prefix+"benchmem", false, "")
	}
	set.BoolVar(&f.race, "race", false, "")
	if err = set.Parse(words); err == nil && set.NArg() > 0 {
		err = fmt.Errorf("%s is not a flag", set.Arg(0))
	}
	if err != nil {
		return f, errors.New(err.Error() + "\n\t%test takes -v, -run PATTERN, -skip PATTERN, -count N, -short, -race, -bench PATTERN, -benchtime TIME and -benchmem")
	}
	return f, cmp.Or(rt.CheckTestPattern(f.Run), rt.CheckTestPattern(f.Skip), rt.CheckTestPattern(f.bench))
}

// testName matches the names that "go test" looks for.
var testName = regexp.MustCompile(`^(Test|Benchmark|Example|Fuzz)($|[^\p{Ll}.][^.]*$)`)

// testKind returns Test, TestMain, Benchmark, Example or Fuzz, or else "". wanted is the signature of that kind.
func (d *declaration) testKind() (kind, wanted string) {
	found := testName.FindStringSubmatch(d.key)
	switch {
	case found == nil || d.function() == nil:
		return "", ""
	case d.key == "TestMain" && !strings.Contains(d.piece.text, "*testing.T)"):
		return d.key, "(m *testing.M)"
	case found[1] == "Example":
		return found[1], "()"
	}
	return found[1], fmt.Sprintf("(%s *testing.%s)", strings.ToLower(d.key[:1]), d.key[:1])
}

var parameterName = regexp.MustCompile(`\(\S+ `)

func hasSignature(name, signature, wanted string) bool {
	return parameterName.ReplaceAllString(signature, "(") == "func "+name+parameterName.ReplaceAllString(wanted, "(")
}

// findTests returns the notebook's test functions by kind, in the order of their definitions.
func (s *Session) findTests() (found map[string][]*declaration, problems []problem) {
	found = map[string][]*declaration{}
	for _, d := range s.declared {
		switch kind, wanted := d.testKind(); {
		case kind == "":
			if strings.HasPrefix(d.key, "Test") && hasSignature(d.key, d.signature, "(t *testing.T)") {
				rt.Warn(d.key + " is not run: in a test's name, the letter after Test must not be lower case")
			}
		case hasSignature(d.key, d.signature, wanted):
			found[kind] = append(found[kind], d)
		case kind != "Example":
			problems = append(problems, d.piece.problemAt(d.name.Pos(), fmt.Sprintf("wrong signature for %s, must be: func %[1]s%s", d.key, wanted)))
		}
	}
	for _, list := range found {
		slices.SortFunc(list, func(a, b *declaration) int { return inOrderWritten(a.piece, b.piece) })
	}
	return found, problems
}

// runTestLine runs the rest of the cell, and then the tests.
func runTestLine(c *call, code *origin) Outcome {
	s, from := c.session, c.from
	flags, err := parseTestFlags(c.Command)
	if err != nil {
		return Outcome{Failure: compileFailure([]problem{{from, c.Start, err.Error()}})}
	}
	var outcome Outcome
	if strings.TrimSpace(code.text) != "" {
		if outcome = s.runGo(c.scope, code); outcome.Failure != nil {
			return outcome
		}
	}
	found, problems := s.findTests()
	if problems != nil {
		return Outcome{Failure: compileFailure(problems)}
	}
	if len(found) == 0 {
		return Outcome{Failure: plainFailure("error", "no cell has declared a test. Write one as: func TestName(t *testing.T) { ... }")}
	}
	switch {
	case flags.race:
	case found["Test"] != nil || found["Example"] != nil || found["Fuzz"] != nil:
		outcome.Failure = s.interpretTests(from, flags, found)
	case flags.bench == "":
		rt.Warn("no tests to run. For the benchmarks, write: %test -bench .")
	}
	if outcome.Failure == nil && (flags.race || flags.bench != "") {
		outcome.Failure = s.compileTests(from, flags, found)
	}
	return outcome
}

// nextScope makes Stop aim at a further part of the running cell.
func (s *Session) nextScope() *rt.Scope {
	scope := rt.NewScope()
	s.running.Store(scope)
	return scope
}

// interpretTests runs the tests and examples in the notebook, where they see its variables.
func (s *Session) interpretTests(from *origin, flags testFlags, found map[string][]*declaration) *Failure {
	if found["Fuzz"] != nil {
		rt.Warn("the seeds of " + found["Fuzz"][0].key + " are run only by %test -race, which compiles the tests")
	}
	var names []string
	for _, d := range slices.Concat(found["Test"], found["Example"], found["TestMain"]) {
		if d.stale == "" {
			names = append(names, fmt.Sprintf("%q: %[1]s", d.key))
		}
	}
	var report rt.TestReport
	// Line 0 is in no traceback.
	c := s.newChange(newOrigin(from.name, "map[interface{}]interface{}{"+strings.Join(names, ", ")+"}", 0))
	c.takeValue = func(value any) {
		functions := value.(map[any]any)
		tests, examples := collectTests(found, functions)
		main, _ := functions["TestMain"].(func(*testing.M))
		flags.RunTests(main, tests, examples, &report)
	}
	failure := c.run(s.nextScope()).Failure
	switch {
	case report.Failed != nil && (failure == nil || failure.Name == string(rt.Exited)):
		return plainFailure("FAIL", strings.Join(report.Failed, ", "))
	case failure != nil && (!report.Over || failure.Message != "exit status 0"): // TestMain may end so
		return failure
	case flags.bench != "":
	case report.Ran == 0:
		rt.Warn("no tests to run")
	default:
		_, _ = fmt.Fprintln(s.config.Stdout, "PASS")
	}
	return nil
}

// collectTests pairs declarations with their values, which the stale ones lack.
func collectTests(found map[string][]*declaration, functions map[any]any) (tests []testing.InternalTest, examples []testing.InternalExample) {
	for _, d := range found["Test"] {
		f, isSound := functions[d.key].(func(*testing.T))
		if !isSound {
			f = func(*testing.T) { panic(&rt.StaleError{Why: d.stale}) }
		}
		tests = append(tests, testing.InternalTest{Name: d.key, F: f})
	}
	for _, d := range found["Example"] {
		f, isSound := functions[d.key].(func())
		if !isSound {
			f = func() { panic(&rt.StaleError{Why: d.stale}) }
		}
		file, _ := parser.ParseFile(token.NewFileSet(), "", "package main\n"+d.piece.text, parser.ParseComments) // it has parsed before
		if e := doc.Examples(file)[0]; e.Output != "" || e.EmptyOutput {
			examples = append(examples, testing.InternalExample{Name: d.key, F: f, Output: e.Output, Unordered: e.Unordered})
		} else {
			rt.Warn(d.key + " is not run, as it does not end in an // Output: comment")
		}
	}
	return tests, examples
}
