package notebooks_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/internal/cellwatch"
	"github.com/loopbook/loopbook/internal/python/pythontest"
)

func TestProgressForgetsAnAnswerThatWasEdited(t *testing.T) {
	l := newLearner(t)
	solution := readFolder(t, "breakfast").Solutions[0].Cell
	answer, check, _ := strings.Cut(solution, "\n\n")
	for _, edit := range []struct{ cell, want string }{
		{strings.Replace(solution, "eggs, bread))", "eggs, toast))", 1), "0 of 2"},
		{strings.Replace(solution, "eggs, bread))", `eggs, "bread`, 1), "0 of 2"},
		{strings.Replace(check, "Check", "Chek", 1), "0 of 2"},
		{"panic(`early`)\n" + solution, "0 of 2"},
		{strings.Replace(answer, "return", "retrun", 1), "0 of 2"},
		{strings.Replace(answer, ", bread))", "))", 1), "0 of 2"},
		{solution + "\npanic(`late`)", "1 of 2"},
		{`tutorial.Hint("breakfast"`, "1 of 2"},
		{`fmt.Println("breakfast", undefined)`, "1 of 2"},
	} {
		l.expect(solution, "passed")
		l.try(edit.cell)
		if card, _, _ := l.try("tutorial.Progress()"); !strings.Contains(card, edit.want) {
			t.Errorf("after this cell, progress is not %s:\n%s\n\n%s", edit.want, edit.cell, card)
		}
	}

	l.expect(`tutorial.Answer("stop-policy", "b")`, "passed")
	l.try(`tutorial.Answer("stop-policy", b)`)
	l.expect(`tutorial.Progress("01")`, "", "0 of ")
}

func TestProgressCountsTheKernelsNotebook(t *testing.T) {
	path := filepath.Join(t.TempDir(), "my copy.ipynb")
	if err := os.WriteFile(path, []byte(`{"metadata": {"loopbook": {"exercises": ["lock-it", "find-the-blocker"]}}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	l := newLearner(t, cellwatch.NotebookVariable+"="+path)
	l.expect("tutorial.Progress()", "", "0 of 2")
	l.expect(`tutorial.Answer("find-the-blocker", "c")`, "passed")
	l.expect("tutorial.Progress()", "", "1 of 2")
}

func TestProgressInAnUnknownNotebookGoesByWhatWasTried(t *testing.T) {
	l := newLearner(t, cellwatch.NotebookVariable+"=")
	l.expect(`tutorial.Hint("lock-it")`, "")
	l.expect("tutorial.Progress()", "", "No exercise has run")
	l.try(`tutorial.Check("breakfast", undefined)`)
	l.expect("tutorial.Progress()", "", "0 of 2")
}

func TestProgressForgetsAPythonAnswerThatWasEdited(t *testing.T) {
	pythontest.Need(t)
	l := newLearner(t)
	solution := readFolder(t, "drive-by-hand").Solutions[0].Cell
	for cell, want := range map[string]string{
		"%%python\ndef drive(coroutine, answer): pass":          "0 of",
		"%%python\ntutorial.Check('drive-by-hand', drvie)":      "0 of",
		"%%python\n1 / 0 # tutorial.Check('drive-by-hand', f)":  "1 of",
		"%%python\n# tutorial.Check('drive-by-hand', f)\n1 / 0": "1 of",
		"func drive() {}": "1 of",
	} {
		l.expect(solution, "passed")
		l.try(cell)
		l.expect("%%python\ntutorial.Progress('03')", "", want)
	}
}

func TestBreakfastMayBeCookedInOtherWays(t *testing.T) {
	pythontest.Need(t)
	newLearner(t).expect(`%%python
tutorial.Check("two-mistakes", """
import asyncio
async def cook(dish, seconds):
    print(dish, "on")
    await asyncio.sleep(seconds)
    print(dish, "done")
async def main():
    await asyncio.gather(cook("toast", 1), cook("eggs", 4))
asyncio.new_event_loop().run_until_complete(main())
print("Breakfast!")
""")`, "passed")
}
