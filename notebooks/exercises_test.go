package notebooks_test

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/internal/python"
	"github.com/loopbook/loopbook/internal/python/pythontest"
	"github.com/loopbook/loopbook/tutorial"
)

// Each notebook is taken from top to bottom, so this also shows that no answer
// breaks a later cell.
func TestALearnerCanTakeTheCourse(t *testing.T) {
	for _, n := range readCourse(t) {
		t.Run(n.name, func(t *testing.T) {
			l, passed := newLearner(t), len(n.Metadata.Loopbook.Exercises)
			for _, c := range n.Cells {
				switch {
				case c.Type == "code" && python.IsCell(c.text()) && pythontest.Version() == "":
					if l.try(c.text()); c.tagged("exercise") {
						passed--
					}
				case c.Type != "code" || c.tagged("skip-execution"):
				case c.tagged("exercise"):
					l.workThrough(c.exercise(t))
				case c.tagged("raises-exception"):
					l.try(c.text())
				default:
					l.expect(c.text(), "")
				}
			}
			l.expect("tutorial.Progress()", "", fmt.Sprintf("%d of %d exercises passed", passed, len(n.Metadata.Loopbook.Exercises)))
		})
	}
}

// workThrough tries the starter, each trap or wrong choice, and then the right answer.
func (l *learner) workThrough(e tutorial.Exercise) {
	l.expect(e.Starter, "todo")
	switch {
	case e.Check != nil:
		if len(e.Mistakes) == 0 {
			l.t.Errorf("%s lists no typical mistake", e.ID)
		}
		l.expect(strings.Replace(e.Starter, "tutorial.ToDo()", "", 1), "failed")
		l.expect(e.Solution, "passed", e.Explanation)
	case len(e.Output) > 0:
		for _, trap := range e.Traps {
			l.expect(filledIn(e, trap.Guess), "failed", trap.Why)
		}
		l.expect(filledIn(e, strings.Join(e.Output, ", ")), "passed", e.Explanation)
	default:
		var right string
		for i, choice := range e.Choices {
			if answer := filledIn(e, string(rune('a'+i))); choice.Right {
				right = answer
			} else {
				l.expect(answer, "failed", choice.Why)
			}
		}
		l.expect(right, "passed")
	}
}

// filledIn returns the starter with answer between its last pair of quotes.
func filledIn(e tutorial.Exercise, answer string) string {
	blank := strings.LastIndex(e.Starter, `""`)
	return e.Starter[:blank] + strconv.Quote(answer) + e.Starter[blank+2:]
}

func TestARunawayAnswerHarmsNothing(t *testing.T) {
	for name, test := range map[string]struct{ body, feedback string }{
		"busy loop":     {"for {}", "steps, at In[2]:2"},
		"printing loop": {`for { fmt.Println("again") }`, "steps, at In[2]:2"},
		"yielding loop": {"for { t.Await(loop.Sleep(0)) }", "steps, at In[2]:2"},
		"sleeping loop": {"for { t.Await(loop.Sleep(time.Hour)) }", "steps, at In[2]:2"},
		"deadlock":      {"t.Await(new(loop.Event).Wait)", "at In[2]:2"},
		"panic":         {"var orders map[string]int\norders[`tea`]++", "In[2]:3"},
		"child's panic": {"t.Spawn(func(*loop.Task) error { panic(`burnt`) })\nt.Await(coffee)", "In[2]:2"},
		"recursion":     {"breakfast(t, coffee, eggs, bread)", "In[2]:"},
		"exit":          {"os.Exit(1)", "In[2]:2"},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLearner(t, smallBudget)
			l.expect(`kept := "still here"`, "")
			l.expect("func breakfast(t *loop.Task, coffee, eggs, bread loop.Coro) error {\n"+test.body+
				"\nreturn nil\n}\ntutorial.Check(`breakfast`, breakfast)", "failed", test.feedback)
			l.expect("fmt.Println(kept)", "", "still here")
			e, _ := tutorial.Lookup("breakfast")
			l.expect(e.Solution, "passed")
		})
	}
}

func TestTheManualsOwnExercises(t *testing.T) {
	manual, err := os.ReadFile("../docs/exercises.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(strings.ReplaceAll(string(manual), "\r", ""), "\n## Writing an exercise")
	cells := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(section, -1)
	if len(cells) != 3 {
		t.Fatalf("the section has %d cells, not a definition, a starter and two more definitions", len(cells))
	}
	definition, starter, others := cells[0][1], cells[1][1], cells[2][1]

	l := newLearner(t)
	l.expect(starter, "", "no such exercise")
	l.expect(definition, "")
	l.expect(starter, "todo")
	l.expect(strings.Replace(starter, "tutorial.ToDo()", "", 1), "failed", "one after the other")
	l.expect(`tutorial.Hint("both")`, "", "Hint 1 of 2")
	l.expect(`tutorial.Check("both", func(t *loop.Task, a, b loop.Coro) error { return t.Await(loop.Gather(a, b)) })`, "passed")

	l.expect(others, "")
	l.expect(`tutorial.Answer("threads", "a")`, "passed")
	l.expect(`tutorial.Predict("countdown", func(*loop.Task) error { fmt.Println("2\n1\ngo"); return nil }, "2 1 go")`, "passed")
	l.expect("tutorial.Progress()", "", "3 of 3")
}
