package notebooks_test

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/internal/python/pythontest"
	"github.com/loopbook/loopbook/kernel/course"
	"github.com/loopbook/loopbook/notebooks"
	"github.com/loopbook/loopbook/tutorial"
	"github.com/loopbook/loopbook/tutorial/exercises"
	"github.com/loopbook/loopbook/tutorial/folder"
)

// readAnswers reads testdata/answers.jsonl, whose verdicts are model-labelled.
func readAnswers(t *testing.T) map[string][]course.Answer {
	t.Helper()
	data, err := os.ReadFile("testdata/answers.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	answers := map[string][]course.Answer{}
	for line := range bytes.Lines(data) {
		var a struct {
			course.Answer
			Exercise string
		}
		if err := json.Unmarshal(line, &a); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		answers[a.Exercise] = append(answers[a.Exercise], a.Answer)
	}
	return answers
}

func readFolder(t *testing.T, id string) folder.Exercise {
	t.Helper()
	e, err := folder.Read(exercises.Folders, id)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// This is `loopbook check`, with more answers, and with no warning allowed. With -v, it shows every card.
func TestCheck(t *testing.T) {
	c, err := course.Embedded(notebooks.Course)
	if err != nil {
		t.Fatal(err)
	}
	noPython := pythontest.Version() == ""
	answers := readAnswers(t)
	for id := range answers {
		if _, found := tutorial.Lookup(id); !found {
			t.Errorf("there are answers to %s, which is no exercise", id)
		}
	}
	for _, proof := range (course.Checker{Answers: answers, Cards: true}).Proofs(c) {
		t.Run(proof.Name, func(t *testing.T) {
			t.Parallel()
			for _, found := range proof.Run(t.Context()) {
				if found.Level == course.Detail || noPython && strings.Contains(found.Text, " is not checked: ") {
					t.Log(found.Text)
				} else {
					t.Error("FAULT:", found.Text)
				}
			}
		})
	}
}
