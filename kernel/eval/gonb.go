package eval

// Notebooks that were written for gonb run here. Its %% begins the body of main:
//
//	var who = flag.String("who", "", "")    a declaration, as in a file
//	%% --who=you                            os.Args, and flag.Parse()
//	n := 1                                  lives on, unless it hides another name

import (
	"errors"
	"go/types"
	"os"
	"strings"

	"github.com/loopbook/loopbook/kernel/cell"
	"github.com/loopbook/loopbook/kernel/rt"
)

// A mainBody is the part of a cell that follows %%.
type mainBody struct {
	start int
	kept  map[string]bool // its variables that live on
}

// noteMain begins the body at line, if that is its command.
func (o *origin) noteMain(line cell.Command) {
	if line.Name != "%%" && line.Name != "%main" && line.Name != "%exec" {
		return
	}
	o.main = &mainBody{line.Start, map[string]bool{}}
	o.steps = append(o.steps, step{line.Start, rt.Replacement("flag.Parse").(func())})
	if words := strings.Fields(line.Args); line.Name == "%exec" && len(words) > 0 {
		call := words[0] + "()"
		o.text = o.text[:line.Start] + call + o.text[line.Start+len(call):]
	}
}

func (o *origin) isInMain(offset int) bool { return o.main != nil && offset >= o.main.start }

// staysInMain reports whether a variable must end with its cell, for the body to mean what it would in main.
func (c *change) staysInMain(v *types.Var) bool {
	if !c.origin.isInMain(c.statements.offsetOf(v.Pos())) {
		return false
	}
	if old := c.lookup(v.Name()); old != nil {
		if old.variable == nil || old.origin.main == nil || !old.origin.main.kept[v.Name()] {
			return true
		}
	} else if _, isPackage := c.packageNamed(v.Name()); isPackage || types.Universe.Lookup(v.Name()) != nil {
		return true
	}
	// The name of a type that the body declares means nothing to later cells.
	spelled := types.TypeString(v.Type(), nil)
	for _, t := range cell.Scan(spelled) {
		if _, isType := v.Parent().Lookup(spelled[t.Start:t.End]).(*types.TypeName); isType {
			return true
		}
	}
	c.origin.main.kept[v.Name()] = true
	return false
}

func beginMain(c *call) (string, error) {
	args, err := c.Words()
	if c.Name == "%exec" && err == nil {
		if len(args) == 0 {
			return "", errors.New("name the function to call")
		}
		args = args[1:]
	}
	if len(args) > 0 {
		c.session.arguments = args
	}
	return "", err
}

func setArguments(c *call) (_ string, err error) {
	c.session.arguments, err = c.Words()
	return "", err
}

// withArguments gives run the arguments that commands have set. They last for one cell.
func (s *Session) withArguments(run func() Outcome) Outcome {
	if s.arguments != nil {
		defer func(own []string) { os.Args = own }(os.Args)
		os.Args, s.arguments = append([]string{"main"}, s.arguments...), nil
	}
	return run()
}

// warnOfInits finds the functions that gonb would run before every cell.
func (c *compilation) warnOfInits() {
	if !strings.Contains(c.origin.text, "func init_") {
		return
	}
	called := c.packageLevelNames(c.ownPieces()...)
	for _, p := range c.pieces {
		for _, d := range declarationsIn(p) {
			if f := d.function(); f != nil && f.Recv == nil && strings.HasPrefix(d.key, "init_") && f.Type.Params.NumFields()+f.Type.Results.NumFields() == 0 && !called[d.key] {
				c.warnings = append(c.warnings, p.problemAt(d.name.Pos(),
					d.key+" does not run by itself, as it would in gonb. Call it, or name it init: what it sets lives on"))
			}
		}
	}
}

// foreignCommands are those of gonb and gophernotes that have no meaning here.
func foreignCommands() []*command {
	passOver := func(why string, names ...string) *command {
		return &command{names: names, do: func(c *call) (string, error) { return c.Name + " does nothing here: " + why, nil }}
	}
	refuse := func(why string, names ...string) *command {
		return &command{names: names, do: func(*call) (string, error) { return "", errors.New(why) }}
	}
	return []*command{
		passOver("an import always fetches its module. %env GOPROXY off forbids that.", "%autoget", "%noautoget", "%go111module"),
		passOver("a package's files are read each time its import is run, and a cell warns if they have changed since.", "%track", "%untrack"),
		passOver("cells are interpreted. For the compiler begin the cell with %%compiled, or with %%compiled -race.", "%goflags"),
		passOver(noWorkspace, "%goworkfix"),
		passOver("there are no widgets. Package display shows rich output and updates it, and os.Stdin asks for input.", "%widgets", "%widgets_hb"),
		passOver("this is Loopbook, not gonb. runtime.Version() gives the release of Go.", "%version"),
		refuse("cells do not run in the browser. Remove this line, and show HTML with display.HTML", "%wasm"),
		refuse("a prompt cannot hide what is typed here. Run the command in a terminal", "%with_password"),
	}
}

const noWorkspace = "imports do not read go.work. Point to a module's folder with !*go mod edit -replace MODULE=FOLDER."
