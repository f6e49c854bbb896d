package board

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/loopbook/loopbook/internal/board/join"
	"github.com/loopbook/loopbook/internal/board/report"
	"github.com/loopbook/loopbook/internal/catalogue"
	"github.com/loopbook/loopbook/internal/phrase"
)

func TestNamesNeedTheTokenAndAllElseTheCode(t *testing.T) {
	c := newClass(t)
	c.student("Zanzibar").send(fails(breakfast, report.Panicked))
	for _, test := range []struct {
		method, path string
		status       int
	}{
		{"GET", "/", 200}, {"GET", "/?all&names=on", 200}, {"GET", "", 303},
		{"GET", "/?token=wrong", 403}, {"GET", "/?token=", 403}, {"GET", "/board.csv", 403}, {"POST", "/control", 403},
		{"GET", "x/", 403}, {"GET", "x/live", 403}, {"POST", "x/reports", 403},
	} {
		got := c.request(test.method, test.path, "")
		if body := got.Body.String(); got.Code != test.status || strings.Contains(body, "Zanzibar") || strings.Contains(body, c.room.Token) {
			t.Errorf("%s %s: %d, want %d and no name: %s", test.method, test.path, got.Code, test.status, body)
		}
	}

	entry := c.request("GET", "/?token=TOKEN", "")
	if to := entry.Header().Get("Location"); to != "./" {
		t.Errorf("the token's address leads to %q", to)
	}
	r, w := httptest.NewRequest("GET", "/"+c.room.Code+"/", nil), httptest.NewRecorder()
	r.Header.Set("Cookie", strings.Split(entry.Header().Get("Set-Cookie"), ";")[0])
	c.handler().ServeHTTP(w, r)
	if body := w.Body.String(); !strings.Contains(body, "Zanzibar") || strings.Contains(body, c.room.Token) {
		t.Errorf("want the name and not the token: %s", body)
	}
}

func TestTextStaysText(t *testing.T) {
	const markup = "=1+1\"><img src=x>`<b>`\r\n\x1b[2J\u202e{{.}}"
	c := newClass(t)
	own := report.Exercise{ID: markup, Own: true, Kind: report.Prediction, Title: markup, Notebook: markup, Answers: []report.Answer{{Guess: markup, Text: markup, Why: markup}}}
	c.student(markup).send(gets(own, report.Failed, markup), report.Event{Exercise: breakfast, Status: report.Failed, Cause: report.Cause{Likely: markup}})
	c.room.Chosen = c.room.Exercises[0].Key()
	c.room.Revealed[c.room.Chosen] = true
	body := string(c.frame(view{Instructor: true, Named: true, All: true}))
	if !strings.Contains(body, "<samp>=1&#43;1&#34;&gt;&lt;img") || strings.Contains(body, "<img") || strings.ContainsAny(body, "\r\x1b\u202e") {
		t.Errorf("the page: %s", body)
	}
	if table := c.request("GET", "/board.csv?token=TOKEN", "").Body.String(); strings.Count(table, "=1+1") != strings.Count(table, "'=1+1") || !strings.Contains(table, "=1+1") {
		t.Errorf("the CSV has a formula: %s", table)
	}
	for _, address := range []string{"http://a/$(x)", "http://a/b c", `http://a/"`, "ftp://a", "a"} {
		if _, err := PublicURL(address); err == nil {
			t.Errorf("%s would be shown in a command", address)
		}
	}
}

func TestLimits(t *testing.T) {
	c := newClass(t)
	an := c.student("An")
	for range maxBatchRate {
		an.send()
	}
	for what, test := range map[string]struct{ got, want int }{
		"one too many":    {an.send().Code, http.StatusTooManyRequests},
		"a neighbour":     {c.student("Ben").send().Code, http.StatusOK},
		"a long name":     {c.student(strings.Repeat("ạ", report.MaxName+1)).send().Code, http.StatusBadRequest},
		"a blank name":    {c.student("\u200b ").send().Code, http.StatusBadRequest},
		"no JSON":         {c.request("POST", "/reports", "{").Code, http.StatusBadRequest},
		"a large request": {c.student("Chi").send(gets(firstGuess, report.Failed, strings.Repeat("x", report.MaxBatch))).Code, http.StatusRequestEntityTooLarge},
	} {
		if test.got != test.want {
			t.Errorf("%s: status %d, want %d", what, test.got, test.want)
		}
	}
	c.pass(1)
	for i := range maxIntroduced + 1 {
		an.note(gets(report.Exercise{ID: fmt.Sprint(i), Own: true}, report.Passed, ""))
	}
	if an.send(); len(c.room.Exercises) != maxIntroduced {
		t.Errorf("one learner brought %d exercises", len(c.room.Exercises))
	}
	var err error
	for i := 0; err == nil; i++ {
		_, err = c.room.receive(report.Batch{Learner: fmt.Sprint(i), Name: "An"}, c.clock)
	}
	if len(c.room.Learners) != maxLearners || an.send().Code != http.StatusOK {
		t.Errorf("with %d learners: %v", len(c.room.Learners), err)
	}
}

// The journal is longer than a batch, and each side in turn forgets where it was.
func TestNothingIsLostOrCountedTwiceAcrossRestarts(t *testing.T) {
	c, cache, down := newClass(t), t.TempDir(), true
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if down {
			_, _ = w.Write([]byte("{}")) // as a hotel's network might
			return
		}
		c.handler().ServeHTTP(w, r)
	}))
	defer server.Close()
	newKernel := func(code string) *join.Member {
		m, err := join.New(server.URL+"/"+code+"/", "An", cache)
		must(t, err)
		return m
	}
	kernel, attempt := newKernel(c.room.Code), fails(breakfast, report.Panicked)
	attempt.Edited, attempt.Exercise.Title = true, strings.Repeat("ạ", 200)
	for range 500 {
		must(t, kernel.Journal.Record(attempt))
	}
	if kernel.Send(t.Context()) == nil {
		t.Error("another server's answer was taken for a receipt")
	}
	down = false
	early, err := os.ReadFile(c.path)
	must(t, err)
	const want = "failed|500|0|0|false||The answer panics, or raises an exception."
	for range 2 {
		kernel = newKernel(strings.ToUpper(c.room.Code))
		must(t, kernel.Send(t.Context()))
		c.expectRow("An", "breakfast", want)
	}

	c.press("reveal=first-guess")
	address := c.InstructorURL()
	must(t, c.Close())
	c.open(c.path)
	c.expectRow("An", "breakfast", want)
	c.expect("hand", "First guesses")
	var table bytes.Buffer
	if must(t, WriteCSV(&table, c.path)); c.InstructorURL() != address || !strings.Contains(table.String(), "An,00-tour,breakfast,failed,500,") {
		t.Errorf("after a restart: %s, %s", c.InstructorURL(), &table)
	}

	must(t, c.Close())
	must(t, os.WriteFile(c.path, early, 0o600)) // as after a crash
	c.open(c.path)
	must(t, kernel.Send(t.Context()))
	c.expectRow("An", "breakfast", want)

	if err := newKernel("aaaa-aaaa").Send(t.Context()); err == nil || !strings.Contains(err.Error(), "not this room's code") {
		t.Errorf("with a wrong code: %v", err)
	}
}

func TestAStateFileThatCannotBeUsedIsLeftAlone(t *testing.T) {
	if _, err := Open(newClass(t).path); err == nil || !strings.Contains(err.Error(), "another board") {
		t.Errorf("opened twice: %v", err)
	}
	for content, want := range map[string]string{
		`{"Version": 2, "Learners": {}}`: "has format 2",
		`{"Version": 1, "Code": "a`:      "not a board's state",
		`{"cells": []}`:                  "not a board's state",
		`{"Version": 1, "Code": "a", "Token": "b", "Learners": [null]}`: "not a board's state",
	} {
		path := filepath.Join(t.TempDir(), "board.json")
		must(t, os.WriteFile(path, []byte(content), 0o600))
		_, err := Open(path)
		if after, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), want) || string(after) != content {
			t.Errorf("%s: error %v, and now %s", content, err, after)
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestGuessingTheCodeIsSlowAndShutsOutNobodyInside(t *testing.T) {
	c := newClass(t)
	c.student("An").send()
	expect := func(path string, want int) {
		t.Helper()
		if got := c.request("GET", path, "").Code; got != want {
			t.Fatalf("%s: %d, want %d", path, got, want)
		}
	}
	for range 2 * maxWrongCodes {
		expect("0/", 403)
	}
	for i := range maxWrongCodes {
		expect(fmt.Sprintf("%d/", i), 403)
	}
	expect("x/", 429)
	expect("/", 429)
	expect("/?learner=stranger", 429)
	expect("/?learner="+c.room.Learners[0].ID, 200)
	expect("/board.csv?token=TOKEN", 200)
	if !c.door.try("another address", c.room.Code, true, c.clock) {
		t.Error("another address is shut out")
	}
	c.pass(1)
	expect("/", 200)
}

func TestTheJoinCommandNamesTheCourseAndItsEdition(t *testing.T) {
	c := newClass(t)
	vi, err := catalogue.Open("vi")
	if err != nil {
		t.Fatal(err)
	}
	c.From = "mine.zip"
	if got, want := c.JoinCommand(), "loopbook lab --from mine.zip --join "+c.RoomURL()+` --name "Your Name"`; got != want {
		t.Errorf("got %s", got)
	}
	phrase.Use(vi)
	defer phrase.Use(phrase.English)
	c.From = "khóa học (2).zip"
	if got := c.JoinCommand(); CheckFrom(c.From) != nil || !strings.HasPrefix(got, `loopbook lab --from "khóa học (2).zip" --lang vi --join `) {
		t.Errorf("got %s", got)
	}
	for _, name := range []string{"$(x).zip", "`x`", `a"b`, "%x%", "a!b", `a\`, "a\nb", "~/a.zip"} {
		if CheckFrom(name) == nil {
			t.Errorf("%q is taken", name)
		}
	}
}
