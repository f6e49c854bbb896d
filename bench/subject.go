package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// A subject is a kernel to measure.
type subject struct {
	name      string
	argv, env []string
	cells     cells
}

// cells is the same work in each language. A subject sits out a trial whose cell is empty.
type cells struct {
	trivial, print, lines, busy, fatal string
	pingPong                           string
	declare                            string // %[1]d is the cell's number
	compiled                           string // %d makes it new to the build cache
	prefix                             string // of some of the declared names
	python                             string // a trivial cell of Python
}

var goCells = cells{
	trivial: "1 + 1",
	print:   "import \"fmt\"\nfmt.Println(\"hello\")",
	lines:   "import \"fmt\"\nfor i := 0; i < 100000; i++ { fmt.Println(\"line\", i) }",
	declare: "func double%[1]d(n int) int { return 2 * n }\nvalue%[1]d := double%[1]d(%[1]d)",
	prefix:  "double49",
}

var pythonCells = cells{
	trivial: "1 + 1",
	print:   `print("hello")`,
	lines:   `for i in range(100000): print("line", i)`,
	declare: "def double%[1]d(n): return 2 * n\nvalue%[1]d = double%[1]d(%[1]d)",
	prefix:  "double49",
	python:  "1 + 1",
	// asyncio has no virtual clock, so its sleeps take no time instead.
	pingPong: `import asyncio
async def ping():
    print("Start ping")
    await asyncio.sleep(0)
    print("End ping")
async def pong():
    print("Start pong")
    await asyncio.sleep(0)
    print("End pong")
_ = await asyncio.gather(ping(), pong())`,
}

// compiledCell is in gonb's form.
const compiledCell = "import \"fmt\"\n%%%%\nfmt.Println(%d)"

func loopbookCells() cells {
	c := goCells
	c.python = "%%python\n" + pythonCells.python
	c.compiled = "%%%%compiled\n" + compiledCell
	c.busy = "for {}"
	c.fatal = "new(sync.Mutex).Unlock()"
	c.pingPong = `func ping(t *loop.Task) error {
	fmt.Println("Start ping")
	if err := t.Await(loop.Sleep(3 * time.Second)); err != nil {
		return err
	}
	fmt.Println("End ping")
	return nil
}
func pong(t *loop.Task) error {
	fmt.Println("Start pong")
	if err := t.Await(loop.Sleep(2 * time.Second)); err != nil {
		return err
	}
	fmt.Println("End pong")
	return nil
}
loop.Run(loop.Gather(ping, pong), loop.VirtualClock())`
	return c
}

// findSubjects returns Loopbook first.
func findSubjects(alone bool, more []string) ([]*subject, error) {
	binary, err := filepath.Abs(cmp.Or(os.Getenv("LOOPBOOK"), "bin/loopbook"))
	if err == nil {
		binary, err = exec.LookPath(binary)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; run `make bench`", err)
	}
	subjects := []*subject{{name: "Loopbook", argv: []string{binary, "kernel", "-f", "{connection_file}"}, cells: loopbookCells()}}
	if alone {
		return subjects, nil
	}
	var installed struct {
		Kernelspecs map[string]struct {
			Spec struct {
				Argv     []string
				Env      map[string]string
				Language string
			}
		}
	}
	list, err := exec.Command("jupyter", "kernelspec", "list", "--json").Output()
	if err == nil {
		err = json.Unmarshal(list, &installed)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot list the kernels: %w; run `make bench`", err)
	}
	titles := map[string]string{"python3": "ipykernel", "xpython": "xeus-python"}
	for _, name := range append([]string{"python3", "xpython"}, more...) {
		spec := installed.Kernelspecs[name].Spec
		if len(spec.Argv) == 0 {
			if name == "xpython" { // only conda-forge has it
				fmt.Fprintln(os.Stderr, "bench: xeus-python is not installed, and is left out")
				continue
			}
			return nil, fmt.Errorf("no kernel is named %s; see `jupyter kernelspec list`", name)
		}
		s := &subject{name: cmp.Or(titles[name], name), argv: spec.Argv, cells: cells{trivial: "1 + 1"}}
		if known, ok := map[string]cells{"go": goCells, "python": pythonCells}[spec.Language]; ok {
			s.cells = known
		}
		if name == "gonb" {
			s.cells.compiled = compiledCell
		}
		for variable, value := range spec.Env {
			s.env = append(s.env, variable+"="+os.ExpandEnv(value))
		}
		subjects = append(subjects, s)
	}
	return subjects, nil
}
