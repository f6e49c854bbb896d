package eval

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/loopbook/loopbook/internal/phrase"
	"github.com/loopbook/loopbook/internal/python"
	"github.com/loopbook/loopbook/kernel/cell"
	"github.com/loopbook/loopbook/kernel/lower"
	"github.com/loopbook/loopbook/kernel/packages"
	"github.com/loopbook/loopbook/kernel/rt"
)

// A Session is the state of one notebook. Only Interrupt may be called while
// another method runs. The process's standard streams belong to the latest session.
type Session struct {
	config  Config
	folder  string // the notebook's, wherever its cells go later
	program *lower.Program
	running atomic.Pointer[rt.Scope]
	python  *python.Session

	imports    imports
	imported   Imported
	libraries  map[*packages.Library]*rt.Binding
	declared   map[string]*declaration
	methods    index // by type
	users      index // by what they use
	holders    index // those of the users that are types or instances
	staleUsers index
	bindings   map[[2]string]*rt.Binding
	runs       []*run // whose goroutines may be alive
	commits    int

	// What commands have set for what follows them.
	arguments  []string
	typesInput bool
	language   string // as the journal has it
	capture    *capture

	blankImports []string          // a compiled cell has these too
	compiledOnly map[string]string // the compiled cell that last declared each name

	defined     map[string]string // the sealed source that last defined each exercise
	sealedCells func() []cell.Sealed
}

// ballast is never touched, so it takes no memory, but the collector counts it.
// Compiling a cell allocates much, as do many of yaegi's steps, and
// a small heap would be collected all the time.
var ballast = sync.OnceValue(func() []byte { return make([]byte, 16<<20) })

// New returns a session with nothing declared.
func New(config Config) *Session {
	capture := new(capture)
	config.Stdout, config.Stderr = capturedStream{config.Stdout, capture}, capturedStream{config.Stderr, capture}
	rt.Connect(rt.Console{Stdout: config.Stdout, Stderr: config.Stderr, ReadLine: config.ReadLine})
	ballast()
	os.Args = os.Args[:1:1] // the kernel's arguments are not the cell's
	folder, _ := os.Getwd() // if it has gone, //go:embed finds nothing in it
	return &Session{
		python: &python.Session{Console: python.Console{Folder: folder, Stdout: config.Stdout, Stderr: config.Stderr, ReadLine: config.ReadLine}},
		config: config, capture: capture, folder: folder, program: lower.NewProgram(), imports: imports{}, declared: map[string]*declaration{},
		methods: index{}, users: index{}, holders: index{}, staleUsers: index{}, bindings: map[[2]string]*rt.Binding{},
		defined: map[string]string{}, sealedCells: sync.OnceValue(readSealedCells), compiledOnly: map[string]string{},
		libraries: map[*packages.Library]*rt.Binding{},
	}
}

// Warm loads what most first cells need.
func (s *Session) Warm() {
	for _, path := range []string{"fmt", "time", "loop"} {
		_, _ = packages.Import(path) // a cell that needs it will report the error
	}
}

// Run runs a cell.
func (s *Session) Run(c Cell) (outcome Outcome) {
	if failure := s.defineExercises(c.Source); failure != nil {
		return Outcome{Failure: failure}
	}
	scope := rt.NewScope()
	s.running.Store(scope)
	defer s.running.Store(nil)
	defer s.journalLanguage()
	defer s.capture.switchTo(nil)
	defer func() {
		if fault := recover(); fault != nil {
			outcome = Outcome{Failure: internalFailure(fault)}
		}
	}()
	name := fmt.Sprintf("In[%d]", c.Number)
	if c.Number == 0 {
		name = "In[ ]"
	}
	if isGo(c.Source) {
		c.Source = cell.Clean(c.Source)
	}
	if cell.IsSealed(c.Source) {
		return s.runSealed(scope, newOrigin(name, c.Source, 1))
	}
	return s.runMagic(scope, newOrigin(name, c.Source, 1))
}

func isGo(source string) bool {
	_, _, verbatim := cell.Verbatim(source)
	return !verbatim && !python.IsCell(source)
}

func internalFailure(fault any) *Failure {
	return plainFailure("internal error", fmt.Sprintf(
		"%v\nThe fault is Loopbook's, not your code's. Please report it with this cell.\n\n%s", fault, debug.Stack()))
}

// Interrupt stops the running cell, if there is one. It does not wait.
func (s *Session) Interrupt() {
	if scope := s.running.Load(); scope != nil {
		scope.Interrupt()
	}
}

func (s *Session) runGo(scope *rt.Scope, from *origin) Outcome { return s.newChange(from).run(scope) }

func (c *change) run(scope *rt.Scope) Outcome {
	s, from := c.session, c.origin
	defer c.release()
	c.stopped = scope.Stopped()
	compiled, code, failure := c.compile()
	if failure != nil {
		return Outcome{Failure: failure}
	}
	for _, warning := range compiled.warnings {
		rt.Warn(strings.Join(warning.lines(), "\n"))
	}
	c.commit(code)
	scope.Cell = from.name
	if from.standsAlone {
		scope.BeginProgram()
	}
	compiled.beginRun(scope)
	compiled.resetDeclaredVariables()
	ending := scope.Run(compiled.runnerOf(code))
	rt.DiscardInput()
	compiled.withdrawAnticipated()
	if ending != nil {
		message, _, _ := strings.Cut(ending.Message, "\n")
		report := append(strings.Split(phrase.Shown(ending.Report()), "\n"), s.explainLeftovers(ending.Leftovers)...)
		return Outcome{Failure: &Failure{Name: string(ending.Kind), Message: message, Traceback: report}}
	}
	return Outcome{Value: compiled.value}
}

// resetDeclaredVariables readies those that no statement declares for their initialisers.
func (c *compilation) resetDeclaredVariables() {
	for _, own := range c.variables {
		if memory := own.variable.storage.Variable; memory != nil {
			memory.ForgetHolds()
		}
		if v := own.variable; c.fresh[own.key] == own.declaration {
			if v.move(); v.storage.Variable != nil {
				v.storage.Clear()
			}
			v.storeEmbedded()
		}
	}
}

// withdrawAnticipated removes the variables whose statements never ran.
func (c *compilation) withdrawAnticipated() {
	if len(c.anticipated) == 0 {
		return
	}
	withdrawal := c.session.newChange(c.origin)
	for name := range c.anticipated {
		withdrawal.fresh[name] = nil
	}
	withdrawal.refresh()
}
