package notebooks_test

import (
	"encoding/json"
	"flag"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/internal/catalogue"
	"github.com/loopbook/loopbook/internal/cellwatch"
	"github.com/loopbook/loopbook/internal/python/pythontest"
	"github.com/loopbook/loopbook/kernel/course"
	files "github.com/loopbook/loopbook/kernel/notebook"
	"github.com/loopbook/loopbook/notebooks"
)

var wholeEdition = flag.Bool("edition", false, "look for English in every notebook of the Vietnamese edition, and not only in the tour")

const inVietnamese = `tutorial.Language("vi")`

// readEdition returns what `loopbook init --lang` writes.
func readEdition(t *testing.T, tag string) (copied course.Files, edition []notebook) {
	t.Helper()
	l, err := catalogue.Open(tag)
	if err != nil {
		t.Fatal(err)
	}
	c, err := course.Embedded(notebooks.Course)
	if err == nil {
		err = c.Translate(l)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, english := range readCourse(t) {
		n := notebook{name: english.name}
		if err := json.Unmarshal(c.Copy[n.name].Data, &n); err != nil {
			t.Fatal(err)
		}
		edition = append(edition, n)
	}
	return c.Copy, edition
}

// tokens returns a cell's code, each token with its line, and none of its comments.
func tokens(source string) (all []any) {
	if strings.HasPrefix(source, "%%python") {
		source = strings.ReplaceAll(source, "# ", "// ")
	}
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(source))
	for s.Init(file, []byte(source), nil, 0); ; {
		at, kind, text := s.Scan()
		if kind == token.EOF {
			return all
		}
		all = append(all, file.Line(at), kind, text)
	}
}

func TestEveryEditionHasTheSameCodeAndSlides(t *testing.T) {
	for _, tag := range catalogue.Tags()[1:] {
		_, edition := readEdition(t, tag)
		for i, english := range readCourse(t) {
			cells := edition[i].Cells[1:] // the first chooses the language
			if len(cells) != len(english.Cells) {
				t.Fatalf("%s in %s has %d cells, not %d", english.name, tag, len(cells), len(english.Cells))
			}
			for j, want := range english.Cells {
				got := cells[j]
				if got.ID != want.ID || got.Metadata.Slideshow != want.Metadata.Slideshow ||
					want.Type == "code" && !slices.Equal(tokens(got.text()), tokens(want.text())) {
					t.Errorf("%s in %s: cell %s differs:\n%s", english.name, tag, want.ID, got.text())
				}
			}
		}
	}
}

var (
	// notOurs matches code, quotations, markup and lines of source, which are the same in every edition.
	notOurs = regexp.MustCompile("(?s:```.*?```)|`[^`\n]*`|“[^”\n]*”|\"[^\"\n]*\"|<[^>\n]*>|\\[[^\\]\n]*\\]\\(http[^)]*\\)|\\]\\([^)]*\\)")
	// isValue matches the rows in which a card compares values, Python's own warnings, and
	// what the course's programs print that they put together or that is an error.
	isValue = regexp.MustCompile(`^\d+  |RuntimeWarning: |^fly with |^(loop|durable): (the queue|simulated crash)`)
	// englishWord matches the commonest English words that are no Vietnamese, Go or Python.
	englishWord = regexp.MustCompile(`(?i)(^|[^\pL\pN_.-])(the|of|your|was|were|has|have|it|its|this|that|which|are|when|at|by|waits|every|nothing)($|[^\pL\pN_-])`)
)

// TestNoEnglishIsLeftOnTheScreen does not ask the catalogue what it has: it reads what a learner would.
func TestNoEnglishIsLeftOnTheScreen(t *testing.T) {
	_, edition := readEdition(t, "vi")
	if !*wholeEdition {
		edition = edition[:1]
	}
	for _, n := range edition {
		t.Run(n.name, func(t *testing.T) {
			l := newLearner(t, course.SmallBudget)
			var code string
			look := func(text string) {
				for line := range strings.Lines(text) {
					line = strings.TrimSpace(line)
					if englishWord.MatchString(notOurs.ReplaceAllString(line, "")) && !isValue.MatchString(line) && !isOfProgram(line, code) {
						t.Errorf("English: %s", line)
					}
				}
			}
			run := func(source string) string {
				code += source
				text, status, _ := l.try(source)
				look(text)
				return status
			}
			for _, c := range n.Cells {
				if c.Type != "code" {
					look(notOurs.ReplaceAllString(c.text(), ""))
					continue
				}
				if run(c.text()); !c.tagged("exercise") || pythontest.Version() == "" && strings.HasPrefix(c.text(), "%%python") {
					continue
				}
				e := readFolder(t, c.ID)
				guess := func(text string) string { return strings.TrimSuffix(c.text(), `"")`) + "`" + text + "`)" }
				for _, trap := range e.Traps {
					run(guess(trap.Guess))
				}
				for i := range e.Choices {
					run(guess(string(rune('a' + i))))
				}
				for _, mistake := range e.Mistakes {
					if status := run(mistake.Cell); status == "passed" {
						t.Errorf("%s passes in Vietnamese", mistake.File)
					}
				}
				for _, solution := range e.Solutions[:min(1, len(e.Solutions))] {
					if status := run(solution.Cell); status != "passed" {
						t.Errorf("%s is %q in Vietnamese", solution.File, status)
					}
				}
				run(strings.Repeat(`tutorial.Hint("`+c.ID+`");`, len(e.Hints)) + `tutorial.Solution("` + c.ID + `")`)
			}
		})
	}
}

var stringLiteral = regexp.MustCompile(`"[^"\n%{]{4,}`)

// isOfProgram reports whether a line's English is the program's own: its source, or what it printed.
func isOfProgram(line, code string) bool {
	if strings.Contains(code, line) {
		return true
	}
	for _, literal := range stringLiteral.FindAllString(code, -1) {
		line = strings.ReplaceAll(line, strings.TrimSpace(literal[1:]), "")
	}
	return !englishWord.MatchString(notOurs.ReplaceAllString(line, ""))
}

func TestAVietnameseNotebookNeedsNoFirstCell(t *testing.T) {
	vietnamese, _ := readEdition(t, "vi")
	mixed, _ := readEdition(t, "en")
	mixed["01-event-loop.ipynb"] = vietnamese["01-event-loop.ipynb"]
	for name, test := range map[string]struct {
		folder         course.Files
		notebook, want string
	}{
		"named":            {mixed, "01-event-loop.ipynb", "Gợi ý 1/"},
		"named, English":   {mixed, "00-tour.ipynb", "Hint 1 of"},
		"unnamed":          {vietnamese, "", "Gợi ý 1/"},
		"new":              {vietnamese, "Untitled.ipynb", "Gợi ý 1/"},
		"unnamed, and two": {mixed, "", "Hint 1 of"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, err := files.NewScratch(files.Furnished(test.folder), ".", 0, cellwatch.NotebookVariable+"="+test.notebook)
			if err != nil {
				t.Fatal(err)
			}
			defer w.Close()
			(&learner{t, w}).expect(`tutorial.Hint("breakfast")`, "", test.want)
		})
	}
}

func TestTheLanguageOutlastsAResetAndAWorker(t *testing.T) {
	l := newLearner(t)
	l.expect(inVietnamese, "")
	for _, loss := range []string{"%reset", "p, _ := os.FindProcess(os.Getpid()); p.Kill(); time.Sleep(time.Hour)"} {
		l.try(loss)
		l.expect(`tutorial.Answer("who-waits", "")`, "todo", "Chưa làm")
	}
	l.expect(`tutorial.Language("en"); tutorial.Answer("who-waits", "")`, "todo", "To do")
	if _, _, failure := l.try(`tutorial.Language("vn")`); failure == nil || !strings.Contains(failure.Message, "en, vi") {
		t.Errorf("an unknown language gave %+v", failure)
	}
}

func TestNoVerdictOrValueDependsOnTheLanguage(t *testing.T) {
	const deadlock = `loop.Run(func(t *loop.Task) error { var e loop.Event; return t.Await(e.Wait) })`
	l := newLearner(t)
	for _, language := range []string{`tutorial.Language("en")`, inVietnamese} {
		l.expect(language, "")
		for typed, status := range map[string]string{
			"Task đang chạy ping": "passed", "task dang chay ping": "passed", "Task đang cha\u0323y ping": "passed", "đáp án A": "passed",
			"The task that is running ping": "passed", "Vòng lặp": "failed", "Task đang chạy": "failed",
		} {
			l.expect(`tutorial.Answer("who-waits", "`+typed+`")`, status)
		}
		l.expect("err := "+deadlock+"; fmt.Println(errors.Is(err, loop.ErrDeadlock), err)", "", "true loop: deadlock: every task waits", "waits for an Event to be set")
	}
	l.expect(deadlock, "", "lỗi: loop: deadlock: mọi task đều đang chờ", "chờ một Event được bật, tại In[")
}
