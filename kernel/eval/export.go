package eval

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"go/types"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/loopbook/loopbook/internal/python"
	"github.com/loopbook/loopbook/kernel/cell"
	"github.com/loopbook/loopbook/kernel/export"
	"github.com/loopbook/loopbook/kernel/rt"
)

// A SavedCell is a cell of a notebook's file.
type SavedCell struct {
	Cell
	MayFail bool   // it is tagged so
	Failure string // the Name of its saved failure, if any
}

// An exporting checks a notebook's cells in order, and enters them in a listing. It runs none.
type exporting struct {
	*listing
	session *Session
	calls   []func() string // the lines of main
	// obstacles says, by key, why a declaration is of no use outside a notebook.
	obstacles map[string]string
	sealed    []string // the exercises of sealed cells
	usesFlags bool
}

// Export writes the cells of the notebook at path as a program that does what Run All does.
// The notices say where it will differ. The process must have no session.
func Export(path string, cells []SavedCell, progress io.Writer) (module *export.Module, notices []string, err error) {
	s := New(Config{Stdout: progress, Stderr: progress})
	if s.folder, err = filepath.Abs(filepath.Dir(path)); err != nil {
		return nil, nil, err
	}
	e := &exporting{listing: newListing(), session: s, obstacles: map[string]string{}}
	for _, saved := range cells {
		e.addCell(saved)
	}
	e.addTestMain()
	e.add(func() string { return "func main() {\n" + joinLines(e.calls) + "\n}" })
	files := e.files(mainFile, fmt.Sprintf("// This program was exported from the notebook %q. It runs the cells in order.\n", filepath.Base(path)))
	for _, name := range []string{mainFile, testFile} {
		if files[name] == nil {
			continue
		}
		if files[name], err = format.Source(files[name]); err != nil {
			return nil, nil, fmt.Errorf("%s is not Go, which is Loopbook's fault: %w", name, err)
		}
	}
	module, err = export.NewModule(files, s.imported.Requirements)
	return module, e.notices, err
}

// leaveOut has the program say, where the cell would have run, that it does not.
func (e *exporting) leaveOut(from *origin, format string, args ...any) {
	e.notice(from, format, args...)
	e.needsSupport = true
	e.calls = append(e.calls, constant("leftOut("+strconv.Quote(from.name+": "+fmt.Sprintf(format, args...))+")"))
}

func (e *exporting) addCell(saved SavedCell) {
	from := newOrigin(fmt.Sprintf("In[%d]", saved.Number), cell.Clean(saved.Source), 1)
	if line, _, verbatim := cell.Verbatim(from.text); verbatim {
		e.leaveOut(from, "left out, as a %s cell is not Go", line.Name)
		return
	} else if python.IsCell(saved.Source) {
		e.leaveOut(from, "left out, as it is Python")
		return
	} else if cell.IsSealed(from.text) {
		sealed, _ := cell.Unseal(from.text) // a damaged one defines nothing
		e.sealed = append(e.sealed, sealed.Exercises...)
		e.leaveOut(from, "left out, as it is sealed")
		return
	}
	injected, failure := e.session.parameters(from)
	if failure != nil {
		e.leaveOut(from, "left out, as it does not compile: %s", failure.Message)
		return
	}
	code, lines := e.session.withoutCommands(injected)
	isCompiled, obstacle := false, ""
	for _, line := range lines {
		known := commandNamed(line.Name)
		if known == nil {
			e.leaveOut(from, "left out, as there is no magic %s", line.Name)
			return
		}
		switch name := known.names[0]; name {
		case "%%time":
		case "%%lower", "%%gofmt":
			e.leaveOut(from, "left out, as a %s cell runs nothing", line.Name)
			return
		case compiledCommand:
			isCompiled = true
		case showCommand, exploreCommand, playCommand:
			obstacle = usesSched
		case "%%", "%exec", "%args":
			c := &call{Command: line, session: e.session}
			_, _ = known.do(c) // with a bad argument the cell has none
		case "%reset":
			if line.Args == "" {
				e.session.reset()
			}
		case "%rm":
			e.remove(from, line.Args)
		case testCommand:
			e.leaveOut(from, "%s is left out. The tests are in %s, for go test", line.Name, testFile)
		default:
			e.leaveOut(from, "this line is left out, as it is not Go: %s", from.text[line.Start:line.End])
		}
	}
	e.addGo(code, saved, isCompiled, obstacle)
}

func (e *exporting) remove(from *origin, names string) {
	c := e.session.newChange(from)
	for key := range strings.FieldsSeq(names) {
		if c.lookup(key) != nil {
			c.fresh[key] = nil
		}
	}
	e.refresh(c)
}

// addGo enters a cell's declarations, and its statements unless something says why not.
func (e *exporting) addGo(code *origin, saved SavedCell, isCompiled bool, why string) {
	c := e.session.newChange(code)
	defer c.release()
	declarations, problems := e.settle(c, isCompiled)
	if problems != nil {
		e.leaveOut(code, "left out, as it does not compile: %s", compileFailure(problems).Message)
		return
	}
	if isCompiled {
		defer e.setApart(c, declarations)()
	}
	k := e.newCopying(c)
	e.usesFlags = e.usesFlags || strings.Contains(code.text, "flag.")
	k.parsesFlags = e.usesFlags
	statements := k.addCell(declarations)
	if isCompiled {
		why = cmp.Or(why, c.obstacle(declarations))
	} else {
		why = cmp.Or(why, e.commit(c, declarations))
	}
	if saved.Failure == string(rt.Fatal) || saved.Failure == string(rt.Interrupted) || saved.Failure == string(rt.Exited) {
		why = cmp.Or(why, fmt.Sprintf("its last run ended in %q, and the program would get no further", saved.Failure))
	}
	if why != "" {
		for _, d := range append(c.statementVariables(), declarations...) {
			if d.kind == kind(token.VAR) && d.origin == code && !isCompiled {
				e.obstacles[d.key] = fmt.Sprintf("it needs %s, which %s would have set", d.key, code.name)
			}
		}
		e.leaveOut(code, "left out, as %s", why)
		statements = constant("")
	}
	if e.notices != nil && cell.TutorialCalls(code.text, "Progress") != nil {
		e.notice(code, "tutorial.Progress does not know of the exercises that are left out")
	}
	if why == "" && saved.MayFail && saved.Failure == "" {
		e.notice(code, "it may fail. The program goes on after a panic, but not after an exit or a deadlock")
	}
	e.addCall(code, statements, saved.MayFail || saved.Failure != "")
}

// settle returns the declarations whose text the change makes or alters.
func (e *exporting) settle(c *change, isCompiled bool) (declarations []*declaration, problems []problem) {
	if isCompiled {
		declarations, _, problems = c.settleForCompiler()
		return declarations, problems
	}
	if problems = c.parse(); problems == nil {
		problems = c.settle()
	}
	if problems == nil {
		problems = c.staleUses()
	}
	return c.compiledDeclarations(), problems
}

func (c *change) compiledDeclarations() []*declaration {
	all := c.freshDeclarations()
	for _, key := range slices.Sorted(maps.Keys(c.dirty)) {
		if d := c.lookup(key); d != nil && c.fresh[key] == nil {
			all = append(all, d)
		}
	}
	return all
}

// setApart gives a compiled cell names of its own, if it would otherwise change the notebook's.
func (e *exporting) setApart(c *change, declarations []*declaration) (end func()) {
	shared := e.symbols
	if slices.ContainsFunc(slices.Concat(declarations, c.statementVariables()), func(d *declaration) bool {
		typeName, _ := receiverOf(d.key)
		return d != e.session.declared[d.key] && e.session.declared[typeName] != nil
	}) {
		e.symbols, e.reserved = map[[2]string]*symbol{}, e.session.declared
		for id, s := range shared { // these mean the same in both
			if d := c.lookup(id[0]); d != nil && d == e.session.declared[d.key] && d.variable == nil && d.function() == nil && e.session.methods[d.key] == nil {
				e.symbols[id] = s
			}
		}
	}
	return func() { e.symbols, e.reserved = shared, nil }
}

// commit declares what the cell would have, had it run to its end. It returns why the program cannot run it, or "".
func (e *exporting) commit(c *change, declarations []*declaration) (obstacle string) {
	e.noteObstacles(c, declarations)
	var running []ast.Node
	for _, p := range c.ownPieces() {
		f, isFunction := p.declaration().(*ast.FuncDecl)
		if group, _ := p.declaration().(*ast.GenDecl); p == c.statements || isFunction && f.Name.Name == "init" || group != nil && group.Tok == token.VAR {
			running, obstacle = append(running, p.declaration()), cmp.Or(obstacle, c.obstacleIn(p, e.sealed))
		}
	}
	var reached []string
	for _, u := range c.reach(running...) {
		reached = append(reached, u.key)
	}
	if c.origin.isProgram {
		reached = append(reached, "main")
	}
	variables := c.statementVariables()
	c.newCompilation().adoptVariables()
	c.commit(nil)
	for _, d := range e.session.usedBy(reached) {
		obstacle = cmp.Or(obstacle, e.obstacles[d.key])
	}
	if variables != nil {
		next := e.session.newChange(c.origin)
		for _, d := range variables {
			next.addVariable(d)
		}
		e.refresh(next)
	}
	return obstacle
}

// refresh commits a change that has no code of its own.
func (e *exporting) refresh(c *change) {
	c.settle()
	e.newCopying(c).addDeclarations(c.compiledDeclarations())
	e.noteObstacles(c, c.compiledDeclarations())
	c.commit(nil)
}

func (e *exporting) noteObstacles(c *change, declarations []*declaration) {
	for _, d := range declarations {
		if d.variable == nil {
			e.obstacles[d.key] = c.obstacleIn(d.piece, e.sealed)
		} else if c.fresh[d.key] == d {
			delete(e.obstacles, d.key)
		}
	}
}

// usedBy returns the declarations of keys, and all that those lead to.
func (s *Session) usedBy(keys []string) (all []*declaration) {
	seen := map[string]bool{}
	for ; len(keys) > 0; keys = keys[1:] {
		if d := s.declared[keys[0]]; d != nil && !seen[d.key] {
			seen[d.key], all, keys = true, append(all, d), append(keys, d.uses...)
		}
	}
	return all
}

// addCall writes the function that runs a cell, and its call in main.
func (e *exporting) addCall(from *origin, statements func() string, mayFail bool) {
	name, opening := e.unique("", "cell"+from.number(), from), ""
	if arguments := e.session.arguments; arguments != nil && strings.TrimSpace(from.text) != "" {
		e.needsSupport, e.session.arguments = true, nil
		opening = fmt.Sprintf("defer withArgs(%s)()\n", strings.TrimSuffix(strings.TrimPrefix(fmt.Sprintf("%#v", arguments), "[]string{"), "}"))
	}
	e.needsSupport = e.needsSupport || mayFail
	e.add(func() string {
		if statements() == "" {
			return ""
		}
		return "func " + name + "() {\n" + opening + statements() + "\n}"
	})
	e.calls = append(e.calls, func() (lines string) {
		if e.redefining[from.name] {
			lines = "cellNow.Store(" + from.number() + ")\n"
		}
		switch {
		case statements() == "":
			return strings.TrimSpace(lines)
		case mayFail:
			return lines + "mayPanic(" + name + ")"
		}
		return lines + name + "()"
	})
}

// addTestMain lets the tests find what they found in the notebook: the latest functions, and variables that are set.
func (e *exporting) addTestMain() {
	found, _ := e.session.findTests() // a function with a wrong signature stays in main.go
	var keys []string
	for _, d := range slices.Concat(slices.Collect(maps.Values(found))...) {
		keys = append(keys, d.key)
	}
	if keys == nil {
		return
	}
	needsCells := slices.ContainsFunc(e.session.usedBy(keys), func(d *declaration) bool { return d.kind == kind(token.VAR) })
	if mains := found["TestMain"]; needsCells && mains != nil {
		e.notice(mains[0].origin, "the tests use variables that cells set, so call main() at the start of TestMain")
	} else if needsCells {
		testing := e.packageSymbol("testing", types.NewPackage("testing", "testing"), e.session.declared[keys[0]].origin)
		e.testParts = append(e.testParts, func() string {
			return "// The tests use variables that the cells set.\nfunc TestMain(m *" + testing.String() + ".M) {\nmain()\nm.Run()\n}"
		})
		return
	}
	if len(e.redefining) > 0 {
		e.testParts = append(e.testParts, constant("// The tests call the latest definitions.\nfunc init() { cellNow.Store(1 << 62) }"))
	}
}
