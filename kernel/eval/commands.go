package eval

import (
	"errors"
	"fmt"
	"go/format"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/loopbook/loopbook/internal/python"
	"github.com/loopbook/loopbook/kernel/assist"
	"github.com/loopbook/loopbook/kernel/cell"
	"github.com/loopbook/loopbook/kernel/rt"
)

const introduction = `A cell holds Go: imports, declarations and statements, in any mix.
Its variables and functions live on, and the latest definition of a name wins.
The standard library, loop, toy, durable, explore, sched, tutorial and display need no import.
Other modules, and folders beside the notebook, are imported as in any Go file.
Tab completes a name, and Shift+Tab explains it.

A command has a line to itself. One that begins with %% and a name is its cell's first.
`

// commands lists them in the order of %help.
func commands() []*command {
	return append([]*command{
		{names: []string{"%help"}, help: "shows this text", do: showHelp},
		{names: []string{"%who", "%list", "%ls"}, help: "lists what you have defined", do: who, place: inOrder},
		{names: []string{"%rm", "%remove"}, args: "NAME...", help: "forgets these names", do: remove, place: topOnly},
		{names: []string{"%reset"}, args: "[go.mod]", help: "forgets all of them, or only the versions that imports chose", do: reset, place: topOnly},
		{names: []string{testCommand}, args: "[FLAG...]", help: "runs the tests and examples that cells declared, with flags such as -v, -run and -bench", instead: runTestLine},
		{names: []string{"!"}, args: "COMMAND", help: "runs a line in the system's shell", do: runShellLine, place: inOrder},
		{names: []string{"!*"}, args: "COMMAND", help: "does so beside the go.mod that imports use, as in !*go get MODULE@VERSION", do: editRequirements},
		{names: []string{"%with_inputs"}, help: "lets you type the input of the next shell line", do: withInputs, place: inOrder},
		{names: []string{"%cd"}, args: "[FOLDER]", help: "changes or shows the working folder", do: changeFolder, place: inOrder},
		{names: []string{"%env"}, args: "NAME [VALUE]", help: "sets or shows an environment variable", do: setVariable, place: inOrder},
		{names: []string{"%capture"}, args: "[-a] FILE", help: "copies what the cell prints to a file", do: captureOutput},
		{names: []string{"%%", "%main"}, args: "[ARG...]", help: "makes what follows the body of main, as in gonb", do: beginMain},
		{names: []string{"%exec"}, args: "FUNC [ARG...]", help: "is %% with one call in it", do: beginMain},
		{names: []string{"%args"}, args: "ARG...", help: "gives the Go that runs next its os.Args", do: setArguments},
		{names: []string{showCommand}, args: "[SCHEDULE]", help: "runs the cell's func main one goroutine at a time, and draws that", instead: runScheduled},
		{names: []string{exploreCommand}, args: "[COUNT]", help: "searches its schedules for deadlocks, leaks, races and panics", instead: runScheduled},
		{names: []string{playCommand}, args: "[MOVE...]", help: "lets you choose which of its goroutines runs next", instead: runScheduled},
		{names: []string{"%%time"}, help: "runs the cell and says how long it took", whole: timeCell},
		{names: []string{"%%gofmt", "%gofmt", "%%fmt", "%fmt"}, help: "lays out the cell as gofmt does, and runs nothing", whole: formatCell, place: topOnly},
		{names: []string{compiledCommand}, args: "[-race]", help: "builds the cell with the Go toolchain, and runs it; -race adds the race detector", instead: runCompiled},
		{names: []string{"%%lower"}, help: "shows the code that yaegi would get, and runs nothing", whole: showLowered},
		{names: []string{python.Command}, args: "[--show]", help: "runs the cell in CPython; --show draws its asyncio run", whole: runAgain},
		{names: []string{"%%writefile"}, args: "[-a] FILE", help: "saves the rest of the cell as a file", whole: runAgain},
		{names: []string{"%%script"}, args: "PROGRAM", help: "feeds the rest of the cell to a program", whole: runAgain},
		{names: []string{"%%bash", "%%sh"}, args: "[ARG...]", help: "runs the rest of the cell as a script", whole: runAgain},
	}, foreignCommands()...)
}

func commandNamed(name string) *command {
	for _, c := range commands() {
		if slices.Contains(c.names, name) {
			return c
		}
	}
	return nil
}

// commandLike returns the one listed command that name spells with a % too many or too few, or without its end.
func commandLike(name string) (meant string) {
	const shortest = 3
	typed := strings.ToLower(strings.TrimLeft(name, "%"))
	for _, c := range commands() {
		if bare := strings.TrimLeft(c.names[0], "%"); c.help != "" && bare != c.names[0] && len(typed) >= shortest && strings.HasPrefix(bare, typed) {
			if meant != "" {
				return ""
			}
			meant = c.names[0]
		}
	}
	return meant
}

func magicNames() (names []assist.Name) {
	for _, c := range commands() {
		if c.help != "" {
			names = append(names, assist.Name{Text: c.names[0], Kind: "magic", Signature: strings.ToUpper(c.help[:1]) + c.help[1:] + "."})
		}
	}
	return names
}

func showHelp(*call) (string, error) {
	text := introduction
	for _, c := range commands() {
		usage := c.names[0] + " " + c.args
		if c.names[0][0] == '!' {
			usage = c.names[0] + c.args
		}
		if c.help != "" {
			text += fmt.Sprintf("\n%-23s %s", usage, c.help)
		}
	}
	return text, nil
}

// runAgain serves a cell that is not Go, and had other commands or comments above its own.
func runAgain(c *call, _ *origin) Outcome {
	if c.from.text[c.Start] != '%' {
		return Outcome{Failure: c.failure(errors.New("it cannot stand in a comment"))}
	}
	return c.session.runMagic(c.scope, newOrigin(c.from.name, cell.Blank(c.from.text, 0, c.Start), c.from.firstLine))
}

func timeCell(c *call, rest *origin) Outcome {
	began := time.Now()
	outcome := c.session.runMagic(c.scope, rest)
	_, _ = fmt.Fprintln(rt.Stderr(), "Wall time:", time.Since(began).Round(time.Microsecond))
	return outcome
}

func formatCell(c *call, _ *origin) Outcome {
	text := cell.Blank(c.from.text, c.Start, c.End)
	if !isGo(text) {
		return Outcome{Failure: c.failure(errors.New("this cell is not Go"))}
	}
	lines, _ := cell.Commands(text, c.session.isNegation)
	formatted, err := cell.Format(text, lines)
	if syntax, failed := errors.AsType[*cell.SyntaxError](err); failed {
		return Outcome{Failure: compileFailure([]problem{{c.from, syntax.Offset, err.Error()}})}
	} else if formatted == "" {
		return Outcome{Failure: c.failure(errors.New("write it as the first line of the cell that it is to lay out"))}
	}
	// A front end that cannot replace the cell shows the plain text.
	return Outcome{Replacement: formatted, Value: map[string]any{"text/plain": formatted, "text/html": "<i>Laid out by gofmt, and not run.</i>"}}
}

func showLowered(c *call, rest *origin) Outcome {
	source, _ := c.session.withoutCommands(rest)
	change := c.session.newChange(source)
	defer change.release()
	_, code, failure := change.compile()
	if failure != nil {
		return Outcome{Failure: failure}
	}
	formatted, err := format.Source([]byte(code.Text()))
	if err != nil {
		panic(err)
	}
	return textOutcome(string(formatted))
}

func who(c *call) (string, error) {
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(c.session.declared)) {
		if isHidden(key) {
			continue
		}
		d := c.session.declared[key]
		line := d.signature + "  // " + d.origin.name
		if d.stale != "" {
			line += ", stale"
		}
		lines = append(lines, line)
	}
	if lines == nil {
		return "Nothing is defined yet.", nil
	}
	return strings.Join(lines, "\n"), nil
}

// remove makes the users of the names stale.
func remove(c *call) (string, error) {
	if c.Args == "" {
		return "", errors.New("name what to forget, as in %rm f T.Method")
	}
	s := c.session
	removal := s.newChange(c.from)
	var lines []string
	for _, key := range strings.Fields(strings.ReplaceAll(c.Args, "~", ".")) { // gonb writes T~Method
		switch {
		case s.declared[key] != nil:
			removal.fresh[key] = nil
			for method := range s.methods[key] {
				removal.fresh[method] = nil
			}
		case s.imports[key] != "":
			delete(s.imports, key)
			s.write([]Entry{{Key: key}})
		default:
			lines = append(lines, key+" is not defined.")
			continue
		}
		lines = append(lines, key+" is forgotten.")
	}
	removal.refresh()
	return strings.Join(lines, "\n"), nil
}

func reset(c *call) (string, error) {
	if c.Args != "" && c.Args != "go.mod" {
		return "", errors.New("it takes go.mod, or nothing. %rm NAME forgets one name")
	}
	c.session.forgetRequirements()
	if c.Args == "" {
		c.session.reset()
	}
	return "", nil
}

func (s *Session) reset() {
	var gone []Entry
	for key, d := range s.declared {
		d.binding.Outdate(key + " was removed by %reset")
		s.replace(key, nil)
		gone = append(gone, Entry{Key: key})
	}
	for name := range s.imports {
		gone = append(gone, Entry{Key: name})
	}
	s.forgetPackages()
	rt.ResetLibraries()
	s.python.Reset()
	s.blankImports = nil
	clear(s.imports)
	clear(s.bindings)
	s.write(gone)
}
