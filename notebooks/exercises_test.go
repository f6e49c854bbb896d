package notebooks_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/kernel/course"
	"github.com/loopbook/loopbook/tutorial"
)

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
			l := newLearner(t, course.SmallBudget)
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

func TestTheManualsGoroutines(t *testing.T) {
	manual, err := os.ReadFile("../docs/goroutines.md")
	if err != nil {
		t.Fatal(err)
	}
	cells := regexp.MustCompile("(?s)```go\r?\n(.*?)```").FindAllStringSubmatch(string(manual), -1)
	if len(cells) != 5 {
		t.Fatalf("the page has %d cells", len(cells))
	}
	l := newLearner(t)
	l.expect(cells[0][1], "", "one possible order", "Data race on balance", "You choose who runs next.")
	l.expect(cells[1][1], "", "Your moves: 2, 3", "It reads 0 from balance.")
	l.expect(cells[2][1], "")
	l.expect(cells[3][1], "failed", "Data race on sum", "sum += a()", "Timeline")
	l.expect(`tutorial.Check("both-jobs", func(a, b func() int) int { return a() + b() })`, "failed", "how long it took")
	l.expect(`tutorial.Check("both-jobs", func(a, b func() int) int {
		first := make(chan int)
		go func() { first <- a() }()
		second := b()
		return <-first + second
	})`, "passed")
	l.expect(cells[4][1], "passed")

	l.expect(`tutorial.Define(tutorial.Exercise{ID: "toast-first", Check: func(tr *tutorial.Trial, program loop.Coro, moves string) {
		tr.Equal("what it printed", tr.PlayLoop(program, moves).Lines, []string{"toast", "tea"})
	}})
	say := func(name string) loop.Coro {
		return func(t *loop.Task) error { t.Await(explore.IO(name)); fmt.Println(name); return nil }
	}`, "")
	for moves, status := range map[string]string{"": "todo", "1, 1": "failed", "2": "failed", "2, 1": "passed"} {
		l.expect(`tutorial.Check("toast-first", loop.Gather(say("tea"), say("toast")), "`+moves+`")`, status)
	}
}

// These are beyond the random programs of package story.
func TestWhatAPictureOfGoroutinesSays(t *testing.T) {
	l := newLearner(t)
	for body, want := range map[string]string{
		`var rw sync.RWMutex; rw.RLock(); go rw.Lock(); runtime.Gosched(); rw.RLock()`: "main waits for a read lock on rw, behind a writer;",
		`var mu sync.Mutex; mu.Lock(); mu.Lock()`:                                      "main waits for a lock that it holds itself.",
		`tick := time.NewTicker(time.Second); <-tick.C`:                                "It waits for a value from Timer(1s).",
		`c := make(chan int); baker := func() { c <- 1 }; go baker()`:                  "a leak: baker waits in vain for a receiver on c.",
		`go time.Sleep(time.Hour)`:                                                     "and does not wait for goroutine 2.",
		`var c chan int; <-c`:                                                          "main waits for a nil channel",
		`go func() { for { time.Sleep(time.Second) } }(); <-make(chan int)`:            "would never end: main waits in vain for a value from the channel; goroutine 2 goes on for ever.",
	} {
		l.expect("_ = sched.Show(func() { "+body+" })", "", want)
	}
	l.expect(`_ = sched.Show(func() { n := 0; go func() { n++ }(); n++ }, sched.Replay("linger"))`, "", "It finishes.\nThe run ends at 0s. main and goroutine 2 have a data race on n.")
}

// It holds up every run, as a slow machine does to a watchdog.
func TestAnAnswerThatSpinsIsToldWhatItsCheckFound(t *testing.T) {
	newLearner(t).expect(`tutorial.Check("cut-it-short", func(ctx context.Context, d time.Duration) error {
		for alarm, looks := time.After(d), 0; looks >= 0; looks++ {
			select {
			case <-alarm:
				return ctx.Err()
			default:
			}
		}
		return nil
	})`, "failed", "Look at when `nap` returned")
}
