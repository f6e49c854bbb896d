package notebooks_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/internal/python/pythontest"
	"github.com/loopbook/loopbook/kernel/eval"
)

// tryIts does what each "Try it" of the course says, by the ID of its text cell.
var tryIts = map[string]func(*learner, notebook){
	"try-no-yield": func(l *learner, n notebook) {
		l.expect(n.edited(l.t, "counter", "yield(self)", ""), "", "Ann 3\nBob 1")
	},
	"try-replay-again": func(l *learner, n notebook) {
		l.expect(n.edited(l.t, "replay"), "", "step 1 replayed")
	},
	"try-show": func(l *learner, _ notebook) {
		l.expect("tutorial.Show(directAwait)", "", "A\nB\nC\nX")
	},
	"python-try-show": func(l *learner, n notebook) {
		pythontest.Need(l.t)
		l.expect(n.edited(l.t, "python-gather", "--as asyncio", "--as asyncio --show"), "", "It waits for gather(play #1, play #2)")
	},
	"try-a-lock": func(l *learner, n notebook) {
		l.expect(n.edited(l.t, "box-office",
			"seats := 1", "seats := 1\nvar lock loop.Lock",
			"buyer := func(t *loop.Task) error {", "buyer := func(t *loop.Task) error {\nt.Await(lock.Acquire)\ndefer lock.Release()"), "")
		l.expect(n.edited(l.t, "explore-the-office"), "")
		l.expect(n.edited(l.t, "replay-the-failure"), "", "No schedule fails")
	},
	"try-a-buffer": func(l *learner, n notebook) {
		l.expect(n.edited(l.t, "impatient", "make(chan string)", "make(chan string, 1)"), "")
		l.expect("fmt.Println("+n.edited(l.t, "explore-impatient")+")", "", "No schedule has")
	},
	"try-a-kill": func(l *learner, n notebook) {
		l.expect(n.edited(l.t, "forget-the-parcel"), "")
		l.killAfterPaying(n)
		if text, _, failure := l.try(n.edited(l.t, "parcel")); text != "shipped\n" || failure != nil {
			l.t.Errorf("after the kill the parcel printed %q, and failed with %v", text, failure)
		}
		l.runAll(n.Cells[:n.indexOf(l.t, "try-a-kill")])
	},
}

func TestNoTryItBreaksTheRestOfItsNotebook(t *testing.T) {
	for _, n := range readCourse(t) {
		for i, c := range n.Cells {
			if !strings.Contains(c.text(), "**Try it") {
				continue
			}
			t.Run(c.ID, func(t *testing.T) {
				follow, tested := tryIts[c.ID]
				if !tested {
					t.Fatalf("%s says %q, and no test does it", n.name, c.text())
				}
				l := newLearner(t)
				l.runAll(n.Cells[:i])
				follow(l, n)
				l.runAll(n.Cells[i:])
			})
		}
	}
}

func TestRunAllAfterAKillShowsWhatItFirstDid(t *testing.T) {
	course := readCourse(t)
	n := course[slices.IndexFunc(course, func(n notebook) bool { return strings.HasPrefix(n.name, "05") })]
	l := newLearner(t)
	first := l.runAll(n.Cells)
	l.expect(n.edited(t, "forget-the-parcel"), "")
	l.killAfterPaying(n)
	if second := l.runAll(n.Cells); second != first {
		t.Errorf("the first run showed\n%s\nand the second\n%s", first, second)
	}
}

func (l *learner) killAfterPaying(n notebook) {
	const kill = "self, _ := os.FindProcess(os.Getpid())\nself.Kill()\ntime.Sleep(time.Hour)"
	if _, _, failure := l.try(n.edited(l.t, "parcel", "err = t.Await(durable.Sleep(packing))", kill)); failure == nil {
		l.t.Fatal("the worker outlived its kill")
	}
}

// runAll runs the code among cells, none of which may fail, and returns what it showed.
func (l *learner) runAll(cells []cell) string {
	var shown strings.Builder
	for _, c := range cells {
		if c.Type != "code" {
			continue
		}
		text, _, failure := l.try(c.text())
		if failure != nil && failure.Name != eval.NoPython && !c.tagged("raises-exception") {
			l.t.Fatalf("this cell failed:\n%s\n\n%s", c.text(), strings.Join(failure.Traceback, "\n"))
		}
		shown.WriteString(text)
	}
	return shown.String()
}

func (n notebook) indexOf(t *testing.T, id string) int {
	i := slices.IndexFunc(n.Cells, func(c cell) bool { return c.ID == id })
	if i < 0 {
		t.Fatalf("%s has no cell %s", n.name, id)
	}
	return i
}

// edited returns the source of a cell, with pairs of old and new text replaced.
func (n notebook) edited(t *testing.T, id string, pairs ...string) string {
	source := n.Cells[n.indexOf(t, id)].text()
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(source, pair[0]) {
			t.Fatalf("cell %s of %s lacks %q", id, n.name, pair[0])
		}
		source = strings.Replace(source, pair[0], pair[1], 1)
	}
	return source
}
