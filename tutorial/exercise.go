package tutorial

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// An Exercise is one task for a learner, with all that belongs to it. Exactly
// one of Check, Output and Choices says how it is judged.
//
// In its texts, `backquotes` mark code.
type Exercise struct {
	ID    string // what a cell passes to Check, Predict, Answer, Hint and Solution
	Title string

	// Check judges the code given to [Check]. It is a func whose first parameter
	// is a *Trial and whose others receive the learner's answers:
	//
	//	func(tr *tutorial.Trial, double func(int) int) { tr.Equal("double(2)", double(2), 4) }
	//
	// For an answer in Python it is a [PythonCheck].
	Check any

	// Output is what the program given to [Predict] prints, a line each.
	Output []string
	// Traps are the wrong guesses that have an explanation of their own.
	Traps []Trap

	// Choices are offered by [Answer] as a, b, c and so on.
	Choices []Choice

	Hints       []string // from a nudge to nearly the answer
	Explanation string   // shown once there is nothing left to give away

	Starter  string    // the cell as the learner finds it
	Solution string    // a cell that passes; Output and Choices need none
	Mistakes []Mistake // cells that must fail, for testing the exercise itself
}

// A Trap is a wrong prediction, and the belief that leads to it.
type Trap struct {
	Guess string
	Why   string
}

// A Choice is one possible answer to a question.
type Choice struct {
	Text  string
	Why   string // why it is right, or wrong
	Right bool
}

// A Mistake is a typical wrong answer.
type Mistake struct {
	Code     string // a whole cell
	Feedback string // part of what the learner must be told
}

// The functions that judge an exercise, one for each kind.
const (
	byCheck   = "Check"
	byPredict = "Predict"
	byAnswer  = "Answer"
)

func (e Exercise) judgedBy() string {
	switch {
	case e.Check != nil:
		return byCheck
	case len(e.Output) > 0:
		return byPredict
	}
	return byAnswer
}

func (e Exercise) validate() error {
	kinds := 0
	for _, set := range []bool{e.Check != nil, len(e.Output) > 0, len(e.Choices) > 0} {
		if set {
			kinds++
		}
	}
	switch {
	case e.ID == "":
		return errors.New("it needs an ID")
	case kinds != 1:
		return errors.New("it needs exactly one of Check, Output and Choices")
	case e.Check != nil && reflect.TypeOf(e.Check) != reflect.TypeFor[PythonCheck]() && !isCheckFunc(reflect.ValueOf(e.Check)):
		return fmt.Errorf("its Check must look like func(tr *tutorial.Trial, answer ...), with no result, but is %T", e.Check)
	case len(e.Choices) > len(choiceLetters):
		return fmt.Errorf("it has %d choices, and the limit is %d", len(e.Choices), len(choiceLetters))
	case len(e.Choices) > 0 && !slices.ContainsFunc(e.Choices, func(c Choice) bool { return c.Right }):
		return errors.New("none of its Choices is marked Right")
	}
	return nil
}

func isCheckFunc(f reflect.Value) bool {
	t := f.Type()
	return t.Kind() == reflect.Func && !f.IsNil() && !t.IsVariadic() &&
		t.NumOut() == 0 && t.NumIn() > 0 && t.In(0) == reflect.TypeFor[*Trial]()
}
